"""What the columns of a class list are called.

Canvas's gradebook begins `Student, ID, SIS User ID, SIS Login ID, Section`, or with `LastName,
FirstName`, in every language (lib/gradebook_exporter.rb). Moodle's grades and participants begin
with `First name` and `Last name` or `Surname`, in the teacher's language, and go on with such
columns as `ID number`, `Email address` and `Groups`.
"""

import re
import unicodedata
from typing import Literal

Role = Literal["name", "first", "last", "id", "section"]

_OWNER = "(students?|pupils?|learners?|participants?)"
_PATTERNS: dict[Role, str] = {
    "name": f"{_OWNER}|{_OWNER}?(full|sortable)?names?|nameof{_OWNER}|schuler(in)?|noms?|eleves?"
    "|nombre(completo)?|naam|nome",
    "first": f"{_OWNER}?(first(name)?|givennames?|forenames?)|vorname|prenom|voornaam",
    "last": f"{_OWNER}?(last(name)?|surname|familyname)|nachname|familienname|nomdefamille"
    "|apellidos?|achternaam|cognome|sobrenome",
    "id": f"({_OWNER}|sis)?(user|login|integration)?id(number)?|{_OWNER}(number|no)|username|login"
    f"|{_OWNER}?email(address|adresse)?|rootaccount|idnummer|matrikelnummer|adressedecourriel"
    "|numerodidentification|direcciondecorreo|numerodeid",
    "section": "sections?|groups?|class|period|homeroom|klasse|gruppen?|classe|groupes?|grupos?",
}


def heading_key(heading: str) -> str:
    """Equal for headings that differ only in case, accents, spaces and punctuation."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", heading).casefold()))


def role_of(heading: str) -> Role | None:
    key = heading_key(heading)
    return next((role for role, pattern in _PATTERNS.items() if re.fullmatch(pattern, key)), None)
