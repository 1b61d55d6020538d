from dataclasses import dataclass, field
from datetime import date
from enum import Enum
from pathlib import Path
from typing import Annotated, ClassVar, Literal

import pytest
from pydantic import BaseModel, Field

from eventwire.schemas.errors import SchemaError
from eventwire.schemas.loading import load_schema


class Severity(Enum):
    LOW = "low"
    HIGH = "high"


@dataclass
class Located:
    place: list[str]  # where it happened


@dataclass
class Recall(Located):
    """A maker withdraws a product."""

    mention: str  # the verb
    # who recalls it
    company: str
    severity: Severity | None = None
    product: list[str] = field(default_factory=list, metadata={"identifies": True})
    examples: ClassVar[list[str]] = ["Acme recalled its kettles."]


class Approval(BaseModel):
    """A regulator approves a drug."""

    mention: str
    drug: list[str] = Field(min_length=1, description="what is approved")
    trial: list[Annotated[str, Field(pattern=r"NCT\d{8}")]] = []
    code: str | None = Field(None, pattern="[A-Z]+", json_schema_extra={"kind": "identifier"})
    phase: Literal[1, 2, 3] = 1
    decided: date | None = None
    """the day of the decision"""


def test_classes_mean_what_their_file_means():
    from_classes = load_schema([Recall, Approval])
    assert from_classes.types == load_schema(Path(__file__)).types
    recall, approval = from_classes.types
    assert [each.description for each in recall.roles] == ["where it happened", "who recalls it", "", ""]
    assert [each.required for each in approval.roles] == [True, False, False, False, False]
    assert approval.role("trial").pattern == r"NCT\d{8}"


def test_a_class_defined_in_a_function():
    @dataclass
    class Sale:
        buyer: list[str]  # who buys

    (sale,) = load_schema(Sale).types
    assert (sale.description, sale.roles[0].description) == ("", "who buys")


def test_faults_name_the_class_and_field():
    with pytest.raises(SchemaError, match="class Odd, field x: role 'x' has the unknown type 'dict'"):
        load_schema(type("Odd", (), {"__annotations__": {"x": dict[str, str]}}))
    with pytest.raises(SchemaError, match="is not a class"):
        load_schema([Located(place=[])])
