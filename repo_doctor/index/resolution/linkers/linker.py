"""What a language tells the resolver. The defaults claim nothing beyond the file itself."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, ClassVar

from repo_doctor.core.outline import Definition, Import
from repo_doctor.index.index import Located
from repo_doctor.index.resolution.meaning import UNKNOWN, Meaning, of_module
from repo_doctor.index.resolution.table import Table
from repo_doctor.languages.imports import Absent, Module, folder_of, joined

if TYPE_CHECKING:
    from repo_doctor.index.resolution.names import Names


class Linker:
    parent_words: ClassVar[tuple[str, ...]] = ("super",)
    """Receivers that mean the base class."""
    has_implicit_receiver: ClassVar[bool] = False
    """A method can name the members of its class with no receiver."""
    class_body_is_scope: ClassVar[bool] = False
    classes_are_distinct: ClassVar[bool] = True
    """Two classes of one name in one file are two classes, not parts of one."""
    is_typed: ClassVar[bool] = True
    """A variable keeps its declared type, whatever is assigned to it."""
    shares_names_in_package: ClassVar[bool] = False
    """Files use each other's names without naming the file."""
    sees_all_definitions: ClassVar[bool] = False
    """A name that is "missing" for certain does not exist, even if it never did. Otherwise a library may hold it."""

    def __init__(self, names: "Names") -> None:
        self.names = names
        self.snapshot = names.index.snapshot

    def bound_by(self, path: str, found: Import) -> str | None:
        """The name that an import binds in its file; "*" for all that the module offers."""
        return found.alias or found.name

    def module(self, path: str, found: Import) -> Meaning:
        return UNKNOWN

    def file_near(self, path: str, written: str) -> Meaning:
        """The file at a path that is relative to another."""
        found = joined(folder_of(path), written)
        if found is None:
            return UNKNOWN
        return of_module(Module(found, (found,)) if found in self.snapshot.files else Absent(found), written)

    def imported(self, path: str, found: Import) -> Meaning:
        module = self.module(path, found)
        if found.name is None or found.name == "*":
            return module
        return self.names.attribute(module, found.name, self)

    def offered(self, module: Module, name: str) -> Meaning:
        return UNKNOWN

    def absolute(self, path: str, dotted: str) -> Meaning:
        """What a string means that spells a module's full name, then names inside it."""
        return UNKNOWN

    def whole(self, module: Module) -> Meaning | None:
        """What a module stands for when it is called or extended."""
        return None

    def module_words(self, path: str) -> list[str]:
        """An import of the file holds one of these words."""
        return [path.rpartition("/")[2].partition(".")[0]]

    def keyword(self, table: Table, scope: int, name: str) -> Meaning | None:
        """A word with a fixed meaning, which no binding hides."""
        return None

    def ambient(self, table: Table, name: str) -> Meaning:
        """A name that the file does not bind: a built-in, or one from its package or from a star import."""
        return UNKNOWN

    def constructor_name(self, of: Located) -> str:
        return of.definition.name

    def receives_class(self, method: Definition) -> bool:
        return "static" in method.modifiers

    def is_as_written(self, definition: Definition) -> bool:
        """No decorator may have replaced it."""
        return True

    def is_closed(self, of: Located) -> bool:
        """The class has no members of its own but those in its outline."""
        return False

    def special_member(self, of: Located, name: str) -> Meaning | None:
        """A member that is not found by looking through the class and its bases."""
        return None

    def external_has(self, base: str, name: str) -> bool | None:
        """Whether a base class from outside has a member, if that is known."""
        return None

    def is_universal_member(self, name: str) -> bool:
        return False

    def files_extending(self, of: Located, name: str) -> Sequence[str]:
        """Where a member of that name may be declared."""
        return (of.path,)

    def files_renaming(self, target: Located) -> Sequence[str]:
        """Files that may use a definition without spelling its name."""
        return ()
