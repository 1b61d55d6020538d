"""What a mention's happening means for its checks."""

from collections import Counter
from typing import Any

from ..values import HAPPENING_FIELD, Hypothesis, Mention


def with_happenings_settled(mentions: list[Mention], floor: float) -> list[Mention]:
    """Choose the mention that answers for each happening, and those that the verifier need not be asked about."""
    best = [mention.hypotheses[0] for mention in mentions]
    tried = [hypothesis for hypothesis in best if hypothesis.places and hypothesis.confidence >= floor]
    evidence = Counter((hypothesis.happening, hypothesis.event_type) for hypothesis in tried if hypothesis.happening)
    leads = {
        hypothesis.happening: hypothesis
        for hypothesis in sorted(best, key=lambda hypothesis: hypothesis.confidence)
        if hypothesis.happening_draft and hypothesis.draft
    }
    settled = []
    for mention, first in zip(mentions, best, strict=True):
        has_company = evidence[first.happening or "", first.event_type] > 1
        changes: dict[str, Any] = {"is_final": has_company or not _may_head_a_row(first)}
        if leads.get(first.happening) is first:
            changes |= _with_happening_in_draft(first)
        settled.append(Mention(hypotheses=(first.model_copy(update=changes), *mention.hypotheses[1:])))
    return settled


def _may_head_a_row(hypothesis: Hypothesis) -> bool:
    """A general remark, background and what has no subject are not listed by default, so no call is spent on them."""
    happening = hypothesis.happening_draft
    return hypothesis.modality != "generic" and (happening is None or bool(happening.main and happening.subject))


def _with_happening_in_draft(lead: Hypothesis) -> dict[str, Any]:
    """Only one mention's code holds the happening, so that a fault in it costs one patch."""
    assert lead.draft
    assert lead.happening_draft
    fields = lead.happening_draft.model_dump(exclude={"main"}, exclude_none=True)
    arguments = lead.draft.arguments | {HAPPENING_FIELD: [fields]}
    return {"draft": lead.draft.model_copy(update={"arguments": arguments})} if fields else {}
