"""What every part of a model file has in common."""

from typing import Annotated

from pydantic import BaseModel, ConfigDict, Field

# Bounded, so that no sum of weighted features can overflow.
Weight = Annotated[float, Field(strict=True, allow_inf_nan=False, ge=-1e100, le=1e100)]


class Section(BaseModel):
    """An unknown key is refused, because ignoring a misspelt one would silently change results."""

    model_config = ConfigDict(frozen=True, extra="forbid")
