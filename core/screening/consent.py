"""Who may be read, by what, and for whom."""

from dataclasses import dataclass

from ..chat import Message, Origin
from ..community import Community, Coverage, Preference


@dataclass(frozen=True, slots=True)
class Consent:
    # Whether a finding may open a case, and whether it goes to the member.
    moderators: bool
    member: bool
    # Whether trained models may read the text, beside the rules.
    models: bool


def consent_in(coverage: Coverage, preference: Preference) -> Consent:
    covered = not preference.opted_out and (preference.consented or coverage is not Coverage.OPT_IN)
    return Consent(covered, preference.selfcheck, preference.consented or coverage is Coverage.EVERYONE)


def consent_for(community: Community, message: Message, preference: Preference) -> Consent | None:
    """None if the message is not to be read at all."""
    if message.origin is Origin.FEED:
        unwanted = preference.opted_out or community.removed_at is not None
        return None if unwanted else Consent(moderators=True, member=False, models=True)
    coverage = community.coverage
    if coverage is None or community.policy.leaves_out(message.channels):
        return None
    consent = consent_in(coverage, preference)
    return consent if consent.moderators or consent.member else None
