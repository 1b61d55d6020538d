"""The English words that stand around names, and in place of them."""


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


CALENDAR = _words(
    "monday tuesday wednesday thursday friday saturday sunday january february march april may june july august "
    "september october november december jan feb mar apr jun jul aug sep sept oct nov dec gmt utc est edt pst pdt cet "
    "bst am pm"
)
NATIONALITIES = _words(
    "american british european canadian australian indian chinese russian german french japanese korean dutch spanish "
    "italian brazilian mexican ukrainian iranian israeli english irish scottish welsh swiss swedish danish norwegian "
    "finnish polish czech austrian belgian greek turkish portuguese romanian bulgarian hungarian serbian african asian "
    "arab saudi egyptian syrian iraqi afghan pakistani palestinian lebanese yemeni libyan nigerian kenyan somali "
    "ethiopian sudanese indonesian malaysian thai vietnamese filipino philippine taiwanese colombian venezuelan cuban "
    "argentine chilean peruvian western eastern northern southern"
)
TITLES = _words(
    "mr mrs ms miss dr prof professor sir dame lord rev president chairman chairwoman chair ceo cfo cto cio ciso coo "
    "chief executive officer director manager founder co-founder minister premier chancellor secretary governor gov "
    "mayor senator sen rep congressman congresswoman councillor commissioner judge attorney sheriff sgt sergeant lt "
    "lieutenant capt captain col colonel gen constable const detective inspector superintendent coach spokesman "
    "spokeswoman spokesperson researcher analyst"
)
TITLE_PARTS = _words("vice deputy prime former acting interim senior assistant managing general head")
"""Part of a title only beside one: "General Manager", but "General Motors"."""

COMPANY_WORDS = _words(
    "technologies technology systems solutions software networks labs industries enterprises partners international "
    "global communications electronics motors airlines airways pharmaceuticals pharma energy foods stores brands "
    "traders trading logistics services health healthcare financial capital media entertainment studios productions "
    "devices semiconductor manufacturing hotels resorts insurance bank telecom holdings group ventures"
)
"""What a company's short name leaves out."""
INSTITUTION_WORDS = _words(
    "university college school schools academy institute hospital clinic center centre department ministry agency "
    "authority office bureau commission committee council board court police army navy force forces guard service "
    "association union federation society foundation trust fund church party club administration government "
    "organization organisation parliament congress senate exchange survey press news times post journal team"
)
PLACE_WORDS = _words(
    "city town village county state province district region island islands valley river lake bay gulf sea ocean "
    "coast mountain street road avenue square park"
)
MALWARE_WORDS = _words("ransomware malware trojan worm virus botnet backdoor spyware wiper rootkit stealer loader rat")
GANG_WORDS = _words("group gang crew collective cartel operation actor actors operators hackers")

ORGANIZATION_NOUNS = _words(
    "company firm business corporation organisation organization retailer chain vendor maker manufacturer provider "
    "supplier operator carrier airline bank lender insurer giant startup start-up brand publisher developer contractor "
    "hospital clinic university college school agency department ministry council authority regulator charity trust "
    "association club team party utility service site website platform studio chipmaker automaker carmaker drugmaker "
    "conglomerate employer institution"
)
PLACE_NOUNS = _words(
    "city town village county state province region country nation island capital municipality district"
)
PERSON_NOUNS = _words("man woman suspect gunman defendant teenager executive minister leader coach researcher")
PRODUCT_NOUNS = _words("product software app application device browser plugin drug vaccine model vehicle tool library")
BELONGINGS = _words(
    "customer client user member subscriber patient student employee worker staff resident guest official system "
    "server network computer pc machine device database website site account portal file record data"
)
"""A party's people and things, which stand for the party when it is the victim."""
EMPTY_WORDS = _words(
    "they them their you your these those which who new same such several multiple various certain affected targeted "
    "potential unknown unsuspecting malicious bad threat cyber security thing one recipient crook fraudster scammer "
    "phisher perpetrator culprit thief thieves adversary adversaries party parties similar original first second "
    "problem problems issue issues third latest previous another"
)
"""They tell nothing of who or what is meant."""
NEVER_NAMES = _words(
    "somebody someone anybody anyone nobody everyone police authorities officials hackers attackers criminals it pc "
    "ip id url vpn atm atms pos iot hr pdf usb os api sql dns http https ssl tls ddos pii tv ai cve faq update updated "
    "st ave rd blvd usd eur gbp btc bitcoin bitcoins sms isp ceo cfo "
    "published posted photo video breaking internet web cyber cyberattack phishing ransomware malware"
)

REPORTING_VERBS = _words(
    "said says announced announces disclosed discloses reported reports revealed reveals confirmed confirms admitted "
    "admits acknowledged told notified warned stated wrote"
)
