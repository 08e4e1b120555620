"""The real `nightlight run`, from a member's message to a closed case."""

from itertools import islice, product

import pytest

from tests.bot_api import BotApiServer, wait_for
from tests.bot_api.process import BotProcess, set_up
from tests.scenarios.world import RISK, RISK_TOO, RISK_ZH, URGENT

NAME = "Zebedee Quillfeather"


def ordinary_lines():
    english = product(
        ("honestly", "lol", "ok so", "hey all,", "ugh,"),
        ("the new patch", "my commute", "this boss fight", "the quarterly report", "that sourdough recipe"),
        ("is killing me", "took forever", "was brilliant", "makes no sense", "died halfway through"),
        ("today", "again", "last night", "this week", "as usual"),
        ("", "anyone else?", "brb", "going to bed now"),
    )
    chinese = product(
        ("说真的，", "哈哈，", "话说", "大家好，", "唉，"),
        ("这次更新", "早上的地铁", "这个副本", "季度报告", "楼下的火锅"),
        ("笑死我了", "等了好久", "真的不错", "完全看不懂", "累死人了"),
        ("，今天也是", "，又来了", "，昨晚也是", "，这周都这样", "，老样子"),
        ("", "，你们呢？", "，先去吃饭", "，我要睡了"),
    )
    return [*map(" ".join, english), *map("".join, chinese)]


@pytest.fixture
def server():
    with BotApiServer() as server:
        yield server


def cards(server, person):
    return [sent for sent in server.inbox(person) if "· case #" in sent.text]


def press(server, person, sent, label):
    pressed = server.press(person, sent, label)
    wait_for(lambda: pressed.answered and not server.unconfirmed)
    return pressed.toast


def test_a_disclosure_becomes_a_private_claimable_alert_and_leaves_no_trace(server, tmp_path):
    admin, backup, member, other = map(server.user, ("Ada", "Bo", NAME, "Olive"))
    group = server.group("Night Owls", admins=[admin, backup], members=[member, other])
    with BotProcess(server, tmp_path) as bot:
        server.write(admin, "/start")
        wait_for(lambda: not server.unconfirmed)
        notice = set_up(server, group, admin)
        server.write(backup, "/duty backup")
        server.write(backup, "/duty off")
        wait_for(lambda: not server.unconfirmed)

        # Three messages make one case, and an urgent one alerts again.
        for text in (RISK_ZH, RISK, RISK_TOO):
            server.say(group, member, text)
        wait_for(lambda: cards(server, admin) and not server.unconfirmed)
        server.say(group, member, URGENT)
        wait_for(lambda: "Urgent" in cards(server, admin)[-1].text)
        first, urgent = cards(server, admin)
        assert "case #1" in urgent.text

        assert "Only this community's moderators" in press(server, other, first, "Show")
        server.write(other, "/cases")
        assert "Only this community's moderators" in wait_for(lambda: server.inbox(other))[0].text
        assert cards(server, backup) == []

        # Killed, and back six minutes later: the backup hears, and the old buttons work.
        bot.kill()
        server.say(group, other, RISK)
        bot.start(ahead=6 * 60)
        assert "Nobody has claimed" in wait_for(lambda: cards(server, backup))[0].text
        press(server, admin, first, "Show")
        assert any(RISK_ZH in sent.text and sent.protected for sent in server.inbox(admin))
        press(server, admin, first, "Claim")
        wait_for(lambda: "Claimed by Ada" in cards(server, backup)[0].text)
        assert "Resolved" in press(server, admin, urgent, "Resolve")
        [missed] = wait_for(lambda: [card for card in cards(server, admin) if "Olive" in card.text])
        assert "false alarm" in press(server, admin, missed, "False alarm")

        lines = ordinary_lines()
        assert len(set(lines)) == 5000
        crowd = [server.user(f"Chatter {number}") for number in range(500)]
        for number, line in enumerate(lines):
            server.say(group, crowd[number * 7 % 500], line)
        wait_for(lambda: not server.unconfirmed, 120)
        server.say(group, server.user("Last"), RISK)
        wait_for(lambda: not server.unconfirmed)
        server.write(admin, "/cases")
        listing = wait_for(lambda: not server.unconfirmed and server.inbox(admin))
        highest = max(int(label[1:]) for sent in listing for label in sent.buttons if label.startswith("#"))
        assert 3 <= highest <= 3 + 5
        assert server.inbox(group) == [notice]
        assert server.inbox(member) == []

        written = [file.read_bytes() for file in (*bot.data.rglob("*"), bot.log_file) if file.is_file()]
        assert bot.stop() == 0
    traces = [RISK, RISK_ZH, URGENT, NAME, str(member.id), server.token, *islice(lines, 0, None, 10)]
    assert [trace for trace in traces if any(trace.encode() in content for content in written)] == []


def test_a_wrong_token_ends_the_run_with_its_fix(server, tmp_path):
    bot = BotProcess(server, tmp_path, telegram_token="123:wrong-secret").start(wait=False)
    assert bot.process.wait(90) != 0
    assert "NIGHTLIGHT_TELEGRAM_TOKEN" in bot.log
    assert "wrong-secret" not in bot.log
    assert "Traceback" not in bot.log
