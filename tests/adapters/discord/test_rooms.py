"""/setup, the alert channel, its roles, and who counts as a moderator."""

import pytest

from tests.scenarios.test_alerts import said
from tests.scenarios.world import RISK, URGENT

MODERATOR, DUTY, BACKUP = "Nightlight moderator", "Nightlight on duty", "Nightlight backup"


async def set_up(world, **picks):
    return said(await world.answers(world.guild.slash(world.people["admin"], "setup", **picks)))


def private_posts(world, who="admin"):
    return said(world.guild.posts(world.guild.private(world.people[who])))


async def test_set_up_makes_a_private_channel_three_roles_and_a_pinned_notice(world):
    guild = world.guild
    assert not guild.can_see(world.people["member"], guild.room)
    assert guild.roles_of(world.people["admin"]) == {"Admins", MODERATOR, DUTY}
    for name in (MODERATOR, DUTY, BACKUP):
        assert not guild.role_named(name).mentionable
        assert guild.role_named(name).permissions == 0
    [notice] = guild.posts(guild.general)
    assert notice.message.pinned
    assert "⚠️" not in said(await world.command("admin", "status"))


async def test_a_failed_set_up_tried_again_makes_no_second_copies(bare):
    guild = bare.guild
    guild.overwrite(guild.general, guild.bot_role, send_messages=False)
    [stopped] = await bare.command("admin", "setup")
    assert "cannot post the member notice" in stopped.text

    guild.overwrite(guild.general, guild.bot_role, send_messages=True)
    assert "Nightlight is on" in said(await bare.press("admin", stopped, "Try again"))
    guild.slash(bare.people["admin"], "setup")
    await bare.command("admin", "setup")
    assert len(guild.channels_named("nightlight-alerts")) == 1
    assert len([role for role in guild.model.roles.values() if role.name.startswith("Nightlight")]) == 3


async def test_a_deleted_channel_stops_no_alert_and_is_made_again_with_a_deleted_role(world):
    guild, second = world.guild, world.people["second"]
    await world.answers(guild.slash(world.people["admin"], "team", person=second, choice="on"))
    guild.backend.delete_channel(guild.room.id)
    guild.backend.delete_role(guild.id, guild.role_named(DUTY).id)
    await world.say("member", RISK)
    assert len(world.cards("admin")) == len(world.cards("second")) == 1
    assert "cannot post in the alert channel" in private_posts(world)
    assert "cannot post in the alert channel" not in private_posts(world, "second")

    await set_up(world)
    await world.say("other", URGENT)
    assert guild.cards()[-1].message.ping_role_ids == [guild.role_named(DUTY).id]
    assert guild.roles_of(second) == {MODERATOR, DUTY}


@pytest.mark.parametrize("opened_to", ["everyone", "a role", "a member"])
async def test_a_channel_that_members_can_read_is_refused_and_left_as_it_was(bare, opened_to):
    guild = bare.guild
    target = {"everyone": guild.everyone, "a role": guild.role("Regulars"), "a member": bare.people["other"]}
    picked = guild.channel("staff", only=[guild.bot_role, target[opened_to]])
    before = list(picked.overwrites)

    assert "not moderators can read" in await set_up(bare, channel=picked)
    assert picked.overwrites == before
    assert bare.public() == []


async def test_a_channel_hidden_from_the_bot_is_not_taken_for_private(bare):
    assert "cannot see or post" in await set_up(bare, channel=bare.guild.channel("___hidden___", only=[]))
    assert "cannot see or post" in await set_up(bare, channel=bare.guild.channel("voice", type=2))


async def test_everyone_cannot_be_made_the_on_duty_role(bare):
    assert "not moderators can read" in await set_up(bare, duty=bare.guild.everyone)
    assert bare.guild.channels_named("nightlight-alerts") == []


async def test_a_channel_that_is_opened_later_gets_no_card(world):
    guild = world.guild
    guild.overwrite(guild.room, guild.role("Regulars"), view_channel=True)
    await world.say("member", RISK)

    assert guild.posts(guild.room) == []
    assert "case #1" in private_posts(world)
    assert "not moderators can read" in private_posts(world)


async def test_an_existing_staff_channel_and_roles_serve_a_bot_that_may_manage_nothing(bare):
    guild = bare.guild
    awake, asleep = guild.role("Awake"), guild.role("Asleep")
    staff = guild.channel("staff", only=[guild.bot_role, awake, asleep])
    guild.permit(guild.bot_role, manage_roles=False, manage_channels=False)
    assert "cannot create or assign" in await set_up(bare)

    assert "Nightlight is on" in await set_up(bare, channel=staff, duty=awake, backup=asleep)
    await bare.say("member", URGENT)
    assert guild.cards(staff)[0].message.ping_role_ids == [awake.id]


async def test_picking_another_role_keeps_the_channel_private(world):
    guild = world.guild
    night = guild.role("Night shift")
    await set_up(world, duty=night)
    await world.say("member", URGENT)

    assert len(guild.channels_named("nightlight-alerts")) == 1
    assert guild.cards()[0].message.ping_role_ids == [night.id]
    assert guild.can_see(guild.member("Night owl", night), guild.room)


async def test_going_on_duty_never_hands_out_a_role_with_powers(world):
    guild, second = world.guild, world.people["second"]
    await set_up(world, duty=guild.role("Mods", ban_members=True))
    answers = await world.answers(guild.slash(world.people["admin"], "team", person=second, choice="on"))

    assert "cannot create or assign" in said(answers)
    assert guild.roles_of(second) == {MODERATOR}


async def test_going_off_duty_ends_the_pings_and_not_the_rights(world):
    guild, second = world.guild, world.people["second"]
    await world.answers(guild.slash(world.people["admin"], "team", person=second, choice="on"))
    await world.command("second", "duty", "off")
    assert guild.roles_of(second) == {MODERATOR}
    assert "no open cases" in said(await world.command("second", "cases"))

    await world.command("second", "duty", "leave")
    assert "Only this community's moderators" in said(await world.command("second", "cases"))


async def test_a_first_risk_card_pings_those_on_duty_and_not_the_backups(world):
    await world.say("member", RISK)
    assert world.guild.cards()[0].message.ping_role_ids == [world.guild.role_named(DUTY).id]


async def test_with_nobody_on_duty_the_backups_are_pinged_at_once_and_the_admins_hear_of_it(world):
    assert "Nobody is on duty" in said(await world.command("admin", "duty", "off"))
    await world.say("member", RISK)
    assert world.guild.role_named(BACKUP).id in world.guild.cards()[0].message.ping_role_ids

    await world.wait(1)
    assert "Nobody who is on duty" in private_posts(world)


async def test_someone_given_the_role_by_hand_is_on_duty(world):
    guild = world.guild
    guild.member("Night owl", guild.role_named(DUTY))
    assert "Nobody is on duty" not in said(await world.command("admin", "duty", "off"))
    await world.say("member", RISK)
    assert guild.cards()[0].message.ping_role_ids == [guild.role_named(DUTY).id]


async def test_a_moderation_permission_counts_only_with_a_view_of_the_channel(world):
    guild = world.guild
    mods = guild.role("Mods", moderate_members=True)
    guild.backend.add_member_role(guild.id, world.people["second"].id, mods.id)
    assert "Only this community's moderators" in said(await world.command("second", "cases"))

    guild.overwrite(guild.room, mods, view_channel=True)
    assert "no open cases" in said(await world.command("second", "cases"))
    assert "Only this community's admins" in said(await world.command("second", "settings"))
    await world.say("member", RISK)
    assert len(guild.cards()) == 1


async def test_a_ping_really_notifies_or_the_admins_hear_that_it_does_not(world):
    guild = world.guild
    guild.permit(guild.bot_role, mention_everyone=False)
    await world.say("member", URGENT)
    assert "notify nobody" in private_posts(world)

    await set_up(world)
    await world.wait(5.1)
    assert set(guild.cards()[-1].message.ping_role_ids) == {
        guild.role_named(one).id for one in (DUTY, BACKUP)
    }


async def test_the_notice_goes_where_members_read_and_not_where_set_up_was_typed(bare):
    guild = bare.guild
    staff = guild.channel("staff", only=[guild.bot_role])
    await bare.answers(guild.slash(bare.people["admin"], "setup", place=staff))
    assert guild.posts(staff) == []
    assert len(bare.public()) == 1


async def test_behind_a_gate_the_notice_goes_where_the_verified_members_are(bare):
    guild = bare.guild
    verified = guild.role("Verified")
    for user in bare.people.values():
        guild.backend.add_member_role(guild.id, user.id, verified.id)
    guild.overwrite(guild.general, verified, view_channel=False)
    lounge = guild.channel("lounge", only=[verified, guild.bot_role])
    await set_up(bare)

    assert bare.public() == []
    assert "Opt out" in guild.posts(lounge)[0].buttons


async def test_admins_hear_of_a_members_channel_that_the_bot_cannot_read_until_it_is_left_out(bare):
    guild = bare.guild
    guild.channel("staff", only=[])
    assert "cannot read" not in await set_up(bare)

    venting = guild.channel("venting", only=[guild.role("Regulars")])
    assert "cannot read" in await set_up(bare)
    await bare.answers(guild.slash(bare.people["admin"], "threshold", level="off", channel=venting))
    assert "cannot read" not in said(await bare.command("admin", "status"))


async def test_admins_hear_when_the_bot_loses_sight_of_a_channel_and_then_weekly(world):
    world.guild.overwrite(world.guild.general, world.guild.bot_role, view_channel=False)
    await world.wait(60)
    assert private_posts(world).count("cannot read") == 1

    for _ in range(7):
        await world.wait(24 * 60)
    assert private_posts(world).count("cannot read") == 2
