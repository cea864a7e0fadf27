"""Checks the names that an operator types."""

from stream_app.control.state import ControlState
from stream_app.errors import UserError
from stream_app.models.model_file import BUILT_IN, ModelFile, read_model_file
from stream_app.text.unicode.scripts import SCRIPTS

# Summaries name Japanese and Korean as wholes, never by their syllabaries.
_REPORTED_SCRIPTS = {*SCRIPTS, "Jpan", "Kore"} - {"Hira", "Kana", "Hang"}


def resolve(state: ControlState, name: str) -> tuple[str, ModelFile | None]:
    """The id, and the model's file if it is a built-in that the log does not hold yet."""
    if name in state.published:
        return name, None
    candidates: dict[str, ModelFile | None] = {m: None for m in state.published if _name_of(m) == name}
    if _name_of(name) in BUILT_IN:
        file = read_model_file(_name_of(name))
        if name in (_name_of(name), file.id):
            candidates.setdefault(file.id, file)
    if not candidates:
        raise UserError(f"no model {name!r} is published or built in; see `model list` and `model publish`")
    if len(candidates) > 1:
        raise UserError(f"several models are named {name}; give an id: {', '.join(list(candidates)[-5:])}")
    return candidates.popitem()


def check_script(code: str) -> None:
    """Only the commands check this. The log accepts any code, as a later release may know more scripts."""
    if code.title() not in _REPORTED_SCRIPTS:
        raise UserError(
            f"no document has the script {code!r}; give the ISO 15924 code that summaries show, such as "
            "Latn, Hebr, Hani, Jpan or Kore"
        )


def _name_of(model: str) -> str:
    return model.rpartition("@")[0] or model
