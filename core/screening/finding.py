"""What the pipeline made of one message."""

from dataclasses import dataclass, field

from ..assessment import Assessment, Level, Reason
from ..cases.case import Excerpt
from ..chat import Message, Origin
from ..community import Community
from .consent import Consent

EXCERPT_LENGTH = 4096


@dataclass(frozen=True, slots=True)
class Finding:
    community: Community
    message: Message
    consent: Consent
    # At the community's thresholds, and in context.
    assessment: Assessment
    # What the assessment is of: the message's own or borrowed words, or fragments put together.
    text: str = field(repr=False)
    borrowed: bool = False

    def opens_case(self, now: float) -> bool:
        """Whether it warrants a case of its own."""
        level = self.assessment.level
        if not self.may_join_case:
            return False
        if self.message.origin is Origin.FEED:
            return True
        if self.community.policy.on_trial(now):
            return level is Level.URGENT
        return level.alerts or Reason.REPEATED in self.assessment.reasons

    @property
    def may_join_case(self) -> bool:
        return self.consent.moderators and self.assessment.level >= (
            Level.RISK if self.borrowed else Level.DISTRESS
        )

    @property
    def quiet(self) -> bool:
        """Whether it waits for the digest: strangers' posts wake nobody unless they are urgent."""
        public = self.message.origin is Origin.FEED
        return self.message.backlog or (public and self.assessment.level is not Level.URGENT)

    @property
    def version(self) -> str:
        """What must differ for a message that is already in a case to count as new."""
        if self.message.origin is Origin.FEED:
            # One feed carries a post's summary and another its whole text.
            return self.assessment.level
        # A worried reply can still tip a message that has joined a case as distress.
        return f"{self.assessment.level.alerts}\0{self.message.text}\0{self.message.borrowed}"

    def excerpt(self) -> Excerpt:
        found, message = self.assessment, self.message
        gravest = next((cue.start for cue in found.cues if cue.group == "suicide"), 0)
        start = max(0, min(gravest - EXCERPT_LENGTH // 2, len(self.text) - EXCERPT_LENGTH))
        end = start + EXCERPT_LENGTH
        text = "…" * (start > 0) + self.text[start:end] + "…" * (end < len(self.text))
        return Excerpt(
            text, message.sent_at, found.level, found.reasons, message.place, message.link, self.borrowed
        )
