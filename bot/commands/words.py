"""/words: a community's own phrases, which raise a level or are excused."""

from dataclasses import replace

from ...core.assessment import Level
from ...core.card import GAP, Attachment, Card, lines
from ...core.chat import Reply, Rights
from ...core.command import Option
from ...core.community import Policy, WordLists
from ...core.detect.phrases import MAX_PHRASE_LENGTH, MAX_PHRASES, normalise_phrase
from ...core.errors import InputError, LimitError
from .arguments import first_word
from .changes import change_policy
from .declaration import Call, Command

LEVELS = {"add": Level.RISK, "urgent": Level.URGENT, "distress": Level.DISTRESS}
VERBS = (*LEVELS, "excuse", "remove", "undo")
MOST_SHOWN = 20


async def edit_words(call: Call) -> Reply:
    verb, rest = first_word(call.args)
    # One phrase a line; Discord's options have no lines, so a bar parts them too.
    phrases = [
        phrase for part in rest.replace("|", "\n").splitlines() if (phrase := part.strip(' \t"“”「」'))
    ]
    if verb not in VERBS or not (phrases or verb == "undo"):
        return _listing(call, None)
    before = call.community.policy.words
    try:
        community = await change_policy(call, "words", call.args, lambda policy: _edit(policy, verb, phrases))
    except InputError:
        return call.words.reply("words.limits", phrases=MAX_PHRASES, length=MAX_PHRASE_LENGTH)
    return _listing(
        call.about(community), "words.unchanged" if community.policy.words == before else "settings.saved"
    )


def _edit(policy: Policy, verb: str, phrases: list[str]) -> Policy:
    lists = policy.words
    if verb == "undo":
        return replace(policy, words=policy.words_before or lists, words_before=None)
    given = {normalise_phrase(phrase): phrase for phrase in phrases}
    added = {phrase: level for phrase, level in lists.added.items() if normalise_phrase(phrase) not in given}
    excused = [phrase for phrase in lists.excused if normalise_phrase(phrase) not in given]
    if verb in LEVELS:
        added |= dict.fromkeys(given.values(), LEVELS[verb])
    elif verb == "excuse":
        excused += given.values()
    if len(added) + len(excused) > MAX_PHRASES:
        raise LimitError(f"A community has at most {MAX_PHRASES} phrases.")
    changed = WordLists(added, tuple(excused))
    return policy if changed == lists else replace(policy, words=changed, words_before=lists)


def _listing(call: Call, remark: str | None) -> Reply:
    words, policy = call.words, call.community.policy
    entries = [(words.text(f"reports.level.{level}"), phrase) for phrase, level in policy.words.added.items()]
    entries += [(words.text("words.excused"), phrase) for phrase in policy.words.excused]
    body = lines(
        words.spans(remark) if remark else (),
        words.spans("words.heading", community=call.community.title, count=len(entries)),
        *(words.spans("general.pair", name=kind, value=phrase) for kind, phrase in entries[-MOST_SHOWN:]),
        GAP,
        words.spans("words.usage"),
    )
    undo = ((call.button("words.undo", "words", "undo"),),) if policy.words_before else ()
    whole = "\n".join(f"{kind}: {phrase}" for kind, phrase in entries).encode("utf-8-sig")
    file = Card(words.spans("words.whole_list"), attachment=Attachment("phrases.txt", whole))
    return Reply((Card(body, undo), *[file] * (len(entries) > MOST_SHOWN)))


WORDS = Command(
    "words", Rights.ADMIN, edit_words, options=(Option("action", suggestions=VERBS), Option("phrase"))
)
