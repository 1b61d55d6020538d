"""The closed word classes and verb families of English that `modality.py` reads."""


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


def _verbs(text: str) -> frozenset[str]:
    """Every regular form of each verb. The few misspelt forms that this also makes match nothing."""
    return frozenset(
        form
        for verb in text.split()
        for stem in (verb, verb.removesuffix("e"), verb + verb[-1])
        for form in (verb, verb + "s", stem + "ed", stem + "ing", verb[:-1] + "ies", verb[:-1] + "ied")
    )


BE = _words("am is are was were be been being")
HAVE = _words("has have had having")
MODALS = _words("can could may might must shall should will would")
NEGATORS = _words("not never neither nor")
PAST_AUXILIARIES = _words("was were did has have had been")
FINITE = MODALS | _words("am is are was were has have had do does did")
VERB_GROUP = BE | HAVE | FINITE | NEGATORS | {"to"}

DEFINITE = _words("the this that these those its their his her our")
DETERMINERS = DEFINITE | _words("a an any no some another every each such your")
PRONOUNS = _words("i you he she it we they")
PREPOSITIONS = _words(
    "of in on at by for with from into about against after before during through via as like over under without than"
)
CLAUSE_OPENERS = _words(
    ", ; : ( ) — – that which who whose where when while because since after before if unless whether but although "
    "though however so once until how why"
)
PHRASE_ENDS = VERB_GROUP | PREPOSITIONS | PRONOUNS | (CLAUSE_OPENERS - {"that"}) | _words("and or")
ADJECTIVAL = DETERMINERS | PREPOSITIONS | _words("is are be being")
"""After these, a participle describes a thing and tells no story."""

NOBODY = _words("no none nobody nothing neither")
NOT_NEGATING = _words("doubt fewer less more later longer matter wonder surprise secret")
DENIAL = _verbs("deny refute disprove debunk") | _words("denial untrue")
BELIEF = _verbs("believe think appear seem suggest indicate") | _words("thought aware evidence indication indications")
BELIEF |= _words("sign signs proof reason true reports")
SUPPOSING = _verbs("fear suppose imagine speculate") | _words("rumour rumours rumor rumors possible possibility")
TELLING = _verbs("say tell warn explain add note discuss comment")
TELLING |= _words("said told wrote according")
NOTICING = _verbs("disclose report notice discover reveal")

FAILING = _verbs("fail refuse decline neglect forget") | _words("forgot unable yet failure refusal")
ENTAILING = _verbs("manage begin start continue proceed happen appear seem prove force") | _words(
    "able began begun on out said believed thought reported known found confirmed alleged chose opted understood "
    "first latest quick had"
)
MEANS = _words("used exploited took forced allowed enabled led caused released issued")
"""Past verbs whose purpose is read as achieved: "used a stolen key to enter"."""
INTENDING = _verbs("try attempt plan intend aim hope want threaten seek design expect promise urge ask need") | _words(
    "sought effort bid order meant"
)
CAUSING = _verbs("let help")

UNREAL = _words("possible potential future planned proposed attempted hypothetical upcoming imminent rumoured rumored")
TYPICAL = _words("common typical average classic traditional every")
KINDS = _words("type types kind kinds sort form forms percent cent example examples majority")
AVERTED = _words("prevented averted avoided foiled thwarted cancelled canceled abandoned scrapped")
PROSPECT = _verbs("prevent avoid consider plan threaten risk fear") | _words(
    "against threat danger chance likelihood event case prospect vulnerable susceptible capable ahead"
)
CALLING = _verbs("urge vow promise pledge schedule")
"""Their object is yet to happen: "vowed more strikes"."""
ANNOUNCING = _verbs("announce call")
FURTHER = _words("new more further fresh another")
LOOMING = _verbs("loom") | _words("ahead planned scheduled expected feared tomorrow next")
AGREEING = _verbs("agree sign announce") | _words("agreement deal announcement")
UNSETTLED = _verbs("consider weigh explore negotiate hope want seek reject") | _words(
    "talks near close nears if whether could may might would rumour rumours rumor rumors reportedly possible potential"
)
HAPPENING = _verbs("happen occur begin start proceed close") | _words("take took taken go")
PENDING = _words("expected planned scheduled due possible likely unlikely imminent postponed")

STATES = _verbs("affect exist contain include involve remain lie reside stem arise concern allow show indicate")
STATES |= _verbs("say report reveal confirm announce warn describe claim suggest") | _words("has have is are")
"""The present tense of these states a fact, not a habit."""
HABITUAL = _words("often usually typically commonly generally frequently sometimes routinely normally always whenever")
NOW = _words("today tonight yesterday currently latest")

NATIVE = _words("the of and to is was were that has have had with for it not by from be are said its will would could")
FOREIGN = _words(
    "der die das und nicht ist ein eine den von mit wurde sich le la les des du et est une pas que el los las del por "
    "una fue se en de y il di che non della um uma não foi os da het een van niet och att"
)

_ADVERBS = _words(
    "also already just still then now even ever yet soon later first well often always sometimes again almost either"
)
_IRREGULAR = _words(
    "arose ate beat became began begun bit blew blown bore born borne bought broke broken brought built burnt came "
    "caught chose chosen cut dealt done drew drawn driven drove fallen fell felt fled flew flown fought found froze "
    "frozen gave given gone got grew grown heard held hid hidden hit hurt kept knew known laid led left lent lost made "
    "meant met overthrew overthrown paid put quit ran risen rose said sank sat saw seen sent set shook shot shown shut "
    "slain sold sought spent split spoke spoken spread stole stolen stood struck sunk swept swore sworn taken taught "
    "thought threw thrown told took torn undertook underwent upheld went withdrew withdrawn withheld won wrote written"
)


def is_past(word: str) -> bool:
    """Whether a word has the form of a past tense or past participle."""
    return word in _IRREGULAR or (word.endswith("ed") and word not in ("need", "feed", "speed", "proceed", "exceed"))


def is_adverb(word: str) -> bool:
    return word in _ADVERBS or (word.endswith("ly") and not word.endswith(("pply", "mily", "mbly", "july", "italy")))
