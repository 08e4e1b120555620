"""The commands, in the order of the menus."""

from .ask import ASK
from .audit import AUDIT
from .cases import CASES
from .casework import CASEWORK
from .choices import CHOICES
from .duty import DUTY
from .explain import TEST
from .feeds import FEEDS
from .guidance import GUIDE
from .help import HELP
from .mydata import MYDATA
from .preview import PREVIEW
from .search import SEARCH
from .settings import SETTINGS
from .setup import SETUP
from .show import SHOW
from .start import START
from .status import STATUS
from .team import TEAM
from .threshold import THRESHOLD
from .tour import TOUR
from .words import WORDS

COMMANDS = (
    *HELP,
    START,
    *ASK,
    *CHOICES,
    *MYDATA,
    *CASES,
    DUTY,
    *CASEWORK,
    SHOW,
    GUIDE,
    *SEARCH,
    SETUP,
    TOUR,
    THRESHOLD,
    PREVIEW,
    WORDS,
    TEST,
    TEAM,
    SETTINGS,
    FEEDS,
    STATUS,
    AUDIT,
)
