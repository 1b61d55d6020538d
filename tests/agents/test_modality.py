import pytest

from eventwire.text.english.modality import judge_modality

CASES = {
    "actual": """
        Hackers [stole] 500 records from Acme on Friday.
        Hackers [steal] customer records
        Acme [recalls] 500 toasters.
        The regulator [bans] the toaster.
        In May hackers [breached] Acme.
        Thieves managed to [steal] the key.
        Thieves not only [stole] the key, they sold it.
        No fewer than 500 accounts were [breached].
        Acme did not say when it was [breached].
        Acme did not deny that it was [breached].
        Acme did not disclose the [breach] for a year.
        Acme could not prevent the [breach].
        Acme denied any wrongdoing and [paid] the fine.
        Acme will not comment, but it was [breached] on Friday.
        It will not happen again. Acme was [breached].
        A man with no record [attacked] the guard.
        The flaw was not [fixed] until July.
        The files appear to have been [stolen].
        Acme, which would not comment, was [breached] on Friday.
        Acme will notify customers whose data was [stolen].
        Acme said it would notify customers after hackers [stole] their data.
        Acme, which did not respond, [fired] 300 workers.
        No one was hurt when the gang [attacked] the depot.
        Nobody noticed that hackers had [stolen] the files.
        Acme suffered a [breach] on Friday.
        Acme confirmed a [data breach].
        [Protests] erupted in Eastmoor.
        Acme announced [layoffs].
        Police are [investigating] the fire.
        Police arrested a man for [stealing] a van.
        Acme has agreed to a settlement and [paid] $5 million.
        Acme was forced to [recall] the toaster.
        O ataque no banco [roubou] os dados de uma empresa.
        Die Firma will nicht sagen, wer die Daten [gestohlen] hat.
        该公司没有被[攻击]。
    """,
    "negated": """
        Acme was not [breached].
        Acme wasn’t [breached].
        Acme has never been [hacked].
        Acme did not [pay] the ransom.
        Acme won't [pay].
        Acme refused to [pay].
        Acme has yet to [patch] the flaw.
        No customer data was [stolen].
        No names, cards or passwords were [stolen].
        None of the servers were [compromised].
        There was no [breach].
        The thieves [stole] nothing.
        Acme denied that it was [breached].
        Acme denied reports that hackers had [stolen] its data.
        Acme denies being [hacked].
        Acme denied the [breach].
        There is no evidence that data was [stolen].
        Acme does not believe any data was [accessed].
        Acme did not suffer a [breach].
        The data was not copied or [sold].
        Acme restored its files without [paying].
        The [merger] was called off.
        Guards foiled an [attack].
        The firewall prevented hackers from [stealing] the data.
    """,
    "hypothetical": """
        Phishers could [steal] passwords.
        Data may have been [stolen].
        Acme will [patch] the flaw on Friday.
        Acme plans to [acquire] Globex.
        Hackers tried to [steal] the key.
        An attacker could enter the network and [steal] files.
        If Acme is [breached], it must tell the regulator.
        It is unclear whether data was [stolen].
        The flaw allows attackers to [steal] files.
        The flaw lets attackers [steal] files.
        Acme is investigating a possible [breach].
        The flaw raises the risk of a [breach].
        A [breach] would cost Acme millions.
        Was Acme [hacked]?
        The [merger] is expected in June.
    """,
    "generic": """
        Phishers [steal] passwords.
        Criminals often [demand] a ransom.
        Passwords are usually [stolen] by email.
        [Data breaches] are costly.
        [Phishing] is a common threat.
        Such malware [encrypts] files and demands payment.
    """,
}


@pytest.mark.parametrize(
    ("marked", "modality"),
    [(line.strip(), modality) for modality, lines in CASES.items() for line in lines.strip().splitlines()],
)
def test_grammar_decides(marked, modality):
    start, end = marked.index("["), marked.index("]") - 1
    text = marked.replace("[", "").replace("]", "")
    assert judge_modality(text, start, end) == modality


AGREED = "A company buys another. An agreed takeover counts."


@pytest.mark.parametrize(
    ("marked", "definition", "modality"),
    [
        ("More [protests] ahead", "", "hypothetical"),
        ("The union announced new [rallies].", "", "hypothetical"),
        ("The union called for a general [strike].", "", "hypothetical"),
        ("They vowed further [marches].", "", "hypothetical"),
        ("Acme announced a [recall].", "", "actual"),
        ("Police broke up a [protest] ahead of the vote.", "", "actual"),
        ("New [protests] broke out on Friday.", "", "actual"),
        ("Acme has signed a definitive agreement to [acquire] Borel.", AGREED, "actual"),
        ("Acme to [buy] Borel", AGREED, "actual"),
        ("Acme said it will [buy] Borel.", AGREED, "actual"),
        ("Acme is in talks to [buy] Borel.", AGREED, "hypothetical"),
        ("Acme is close to a deal to [buy] Borel.", AGREED, "hypothetical"),
        ("Acme agreed to [buy] Borel.", "A company buys another.", "hypothetical"),
        ("Acme agreed to [buy] Borel.", "A company buys another. An agreed deal does not count.", "hypothetical"),
        ("The gang threatened to [leak] the files.", "Someone leaks data or threatens to.", "actual"),
    ],
)
def test_a_plan_is_not_actual_unless_the_definition_counts_it(marked, definition, modality):
    start, end = marked.index("["), marked.index("]") - 1
    assert judge_modality(marked.replace("[", "").replace("]", ""), start, end, definition) == modality


def test_a_long_chain_of_verbs_is_judged_without_running_out_of_stack():
    text = "to manage " * 2000 + "to steal"
    assert judge_modality(text, len(text) - 5, len(text)) in CASES
