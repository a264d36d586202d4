"""Closed classes of words: grammar, the calendar, and nouns whose plurals break the rules."""


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


ENGLISH_STOP = _words("""
    a about above across after again against ago all almost along already also although always am amid among amongst
    an and another any anyone anything are around as at be became because become becomes been before behind being below
    beside besides between beyond both but by can cannot could despite did do does doing done down during each either
    else enough etc even ever every everyone everything few for from further get gets getting got had has have having he
    her here hers herself him himself his how however i if in including instead into is it its itself just least less
    let many may me might more most much must my myself near neither never no nor not nothing now of off often on once
    one only onto or other others our ours ourselves out over own per perhaps quite rather really respectively said same
    say saying says several shall she should since so some someone something still such than that the their theirs them
    themselves then there thereby therefore these they this those though through throughout thus to too toward towards
    under unless until up upon us versus very via vs was we were what whatever when whenever where whereas wherever
    whether which while who whom whose why will with within without would yes yet you your yours yourself
    eg ie et rt amp mr mrs ms
""")
# Stop words that, in capitals, name something: a body, a country, a leukaemia, a statistic.
STOP_WORD_ACRONYMS = _words("all as it me ms or us who")
# Stop words that may stand inside a phrase: "loss of smell", "foot and mouth".
LINKING = _words("of and")

# German, French, Spanish, Portuguese, Italian, Dutch and Russian function words that English text does not use.
FOREIGN_STOP = _words("""
    aber alle allem allen aller alles andere anderen auch auf aus bei beim bereits bisher bleibt dabei dafür damit dann
    darauf darf dass dazu dein dem denen denn deren dessen dich diese diesem diesen dieser dieses doch dort durch ein
    eine einem einen einer eines einige erst etwa etwas für ganz gegen geht gibt habe haben hatte hatten hier hinter ich
    ihm ihn ihnen ihr ihre ihrem ihren ihrer im immer ist jede jeden jeder jedoch jetzt kann kein keine keinen können
    könnte laut lässt mehr mein meine mich muss müssen nach neben nicht nichts noch nur ob oder ohne schon sehr sei
    seien sein seine seinem seinen seiner seit selbst sich sie sind soll sollen sollte sondern sowie über um und uns
    unser unter viel viele vom vor wann waren warum während weil weiter welche wenn wer werde werden wie wieder wir wird
    wo wollen worden wurde wurden würde zu zum zur zwar zwischen sagte sagt
    ainsi alors après au aussi autre autres aux avaient avait avant avec avoir ce cela celle celui ces cet cette ceux
    chez comme contre dans depuis deux dont donc elle elles encore entre est étaient était été être fait ils je leur
    leurs lors lui mais même ne nous où ont pas peu peut qu quand que quel quelle qui ses selon sera sont sous
    tous tout toute toutes très une vers vous à
    además ahora algunos ante antes aunque cada como cómo cuando desde después donde durante ella ellos está
    están esta estas este esto estos fue fueron había hacia han hasta más muy nos otra otras otro otros pero por porque
    puede qué según ser será sido sobre su sus también tiene todo todos tras una unos ya
    ainda ao aos após às até depois ela ele eles em essa esse estão foi foram há isso já muito na não nas pela pelas
    pelo pelos quando quem seu seus sua suas também tem têm uma é diz
    agli alla anche che chi cui dai dalla degli dei delle dello dopo gli hanno nei nel nella nelle ogni più questa
    questo sono stata stato sua sul sulla tra è
    aan bij dat deze dit een geen haar heeft hebben het hij hun kunnen maar meer moet naar niet nog ook uit voor wel
    werd wij wordt worden zal ze zich zij zijn zou
    и в во не на что с со по к из за от до о об для как это но он она они мы вы его ее её их был была были было будет
    у же то так или при после также уже все еще ещё чем бы ли который которые
""")
# Function words elsewhere, but words or parts of names in English: dropped only from documents in another language.
FOREIGN_STOP_AMBIGUOUS = _words("""
    ab al als bin bis car ci com con da dal dan das de del della den der des di die door dos du el en er era es gab ha
    hat hay il ins kam la las le les lo los ma man mas men met mir mit mon ni nun om op os ou par para plus pour sa sans
    se sem si sin son sur te ten tot un uno van von war
""")
# English stop words that other languages share, and so are no evidence for English.
SHARED_STOP = _words("a also am an as do had he i in is me no of on or over per so was we will")
CHINESE_STOP = frozenset("的了是在和与與及或也都就而被把从從这這那我你他她它们們吗嗎呢吧着之等将將已并並但于於为為个個")

# Parts of words and names, which can begin a phrase and mean nothing alone.
PREFIXES = _words("""
    al anti co da de del der des di dr du el ex inter intra la las le los mid multi non pre pro re semi st sub van von
""")
ABBREVIATIONS = _words("dr mr mrs ms prof st vs")
ELISIONS = _words("all c d dell j l m n nell qu s sull un")
# They follow the clock, whatever the news.
CALENDAR = _words("""
    january february march april june july august september october november december jan feb apr jun jul aug sep sept
    oct nov dec monday tuesday wednesday thursday friday saturday sunday today yesterday tomorrow tonight
""")
# The headings of a structured abstract: no terms when in capitals or before a colon.
ABSTRACT_LABELS = _words("""
    abstract aim aims background conclusion conclusions context design discussion findings funding implications
    importance interpretation intervention interventions introduction limitations materials measurements measures
    method methodology methods objective objectives outcome outcomes participants patients purpose rationale relevance
    result results setting settings significance subjects summary
""")
# After these, "A" is a label and no article.
LETTERED = _words("class group haemophilia hemophilia hepatitis influenza serogroup strep streptococcus type vitamin")

# Their final s is no plural ending, in any letter case.
NOT_PLURAL = _words("""
    als ards arms athens basis bias brics canvas caries cns customs diabetes ethics gas hamas herpes isis kansas laos
    lens mars means measles mers mumps news odds paris pcos pfas philippines physics politics rabies rickets sars
    scabies series shingles sids species texas wales
""")
IRREGULAR_PLURALS = {
    "analyses": "analysis", "biases": "bias", "children": "child", "crises": "crisis", "diagnoses": "diagnosis",
    "feet": "foot", "fungi": "fungus", "gases": "gas", "geese": "goose", "hypotheses": "hypothesis",
    "knives": "knife", "larvae": "larva", "lenses": "lens", "lice": "louse", "men": "man",
    "metastases": "metastasis", "mice": "mouse", "prostheses": "prosthesis", "teeth": "tooth", "wives": "wife",
    "wolves": "wolf", "women": "woman", "calves": "calf", "menus": "menu", "bureaus": "bureau",
}  # fmt: skip
# Singulars in -e whose plurals look like those of "study", "beach", "virus" or "potato".
SILENT_E = _words("""
    abuse accuse ache aloe amuse avalanche axe brownie cache calorie canoe confuse cookie die diffuse excuse foe fuse
    headache hoodie infuse lie misuse movie muse niche oboe overuse pie prairie refuse reuse rookie selfie shoe smoothie
    tie toe tranche use veggie woe zombie
""")
