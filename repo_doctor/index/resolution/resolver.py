"""The questions that tools and checks ask about names. Get the run's one resolver with `index.service(Resolver)`."""

from repo_doctor.core.outline import Call, Import
from repo_doctor.index.index import Index, Located
from repo_doctor.index.resolution.callers import Callers, find_callers
from repo_doctor.index.resolution.meaning import UNKNOWN, Meaning
from repo_doctor.index.resolution.names import Names
from repo_doctor.index.resolution.table import CLASSES

_MOST_FILES = 150
_MOST_GENERATIONS = 6


class Resolver:
    """A `scope` is a position in the file's outline, as `Call.scope` and `scope_at` give it.

    Outlines do not hold the parameters of anonymous functions, so a name that one of those hides is taken for the
    outer one. `languages.uses` can tell.
    """

    def __init__(self, index: Index) -> None:
        self.index = index
        self.names = Names(index)

    def scope_at(self, path: str, line: int) -> int:
        return self.names.table(path).scope_at(line)

    def module_file(self, path: str, found: Import) -> str | None:
        """The file that an import reads: for `from package import module`, that module's."""
        meaning = self.imported(path, found)
        module = meaning.module if meaning.kind == "module" else self.names.linker(path).module(path, found).module
        if module and module.files:
            return module.files[0]
        return meaning.targets[0].path if meaning.targets else None

    def imported(self, path: str, found: Import) -> Meaning:
        """What an import brings in, followed through re-exports."""
        return self.names.imported(path, found)

    def resolve(self, path: str, scope: int, dotted: str) -> Meaning:
        """What `name`, `self.store.get` or `make().run` means. A local variable means what it holds."""
        return self.names.resolve(path, scope, dotted)

    def callee(self, path: str, call: Call) -> Meaning:
        """The function or class that is called. See also `constructor`."""
        named = self.resolve(path, call.scope, f"{call.receiver}.{call.name}" if call.receiver else call.name)
        held = self.names.values.called(named)
        return held if held.kind == "definition" else UNKNOWN if named.kind in ("instance", "missing") else named

    def constructor(self, meaning: Meaning) -> Meaning:
        """What runs when a class is called. Unknown for anything but a class."""
        target = meaning.definition
        if not target or target.definition.kind != "class":
            return UNKNOWN
        found = self.member(target, self.names.linker(target.path).constructor_name(target))
        return found._replace(bound=True).only_if(meaning.certain) if found.kind == "definition" else UNKNOWN

    def member(self, of: Located, name: str) -> Meaning:
        """A method, field or assigned attribute of a class, through inheritance."""
        return self.names.classes.member(of, name)

    def owner(self, member: Located) -> Located | None:
        return self.names.classes.owner(member)

    def bases(self, of: Located) -> list[Located]:
        """The direct bases that are in the repository."""
        return [base.targets[0] for base in self.names.classes.bases(of) if base.targets]

    def ancestors(self, of: Located) -> list[Located]:
        """All bases that are in the repository, in the order in which members are looked for."""
        return self.names.classes.lineage(of).classes[1:]

    def subclasses(self, of: Located, most_files: int = _MOST_FILES) -> list[Located]:
        """Classes that name it as a base, then theirs, and so on."""
        found: dict[Located, None] = {}
        generation = [of]
        for _ in range(_MOST_GENERATIONS):
            names = {each.definition.name for each in generation}
            paths = self.index.files_mentioning(*names)[:most_files] if names else []
            self.index.prepare(set(paths))
            parents = set(generation)
            heirs = (heir for path in paths for heir in self._extending(path, names))
            generation = [heir for heir in heirs if heir not in found and not parents.isdisjoint(self.bases(heir))]
            found.update(dict.fromkeys(generation))
            if not generation:
                break
        return list(found)

    def _extending(self, path: str, names: set[str]) -> list[Located]:
        outline = self.names.table(path).outline
        local = names | {each.alias for each in outline.imports if each.name in names or each.name == "default"}
        return [
            Located(path, each)
            for each in outline.definitions
            if each.kind in CLASSES and any(base.rpartition(".")[2] in local for base in each.bases)
        ]

    def overridden(self, method: Located) -> list[Located]:
        """The methods of base classes that this one replaces, nearest first."""
        owner = self.owner(method)
        ancestors = self.ancestors(owner) if owner else []
        return [found for each in ancestors for found in self.names.classes.own(each, method.definition.name)]

    def overrides(self, method: Located, most_files: int = _MOST_FILES) -> list[Located]:
        """The methods of subclasses that replace this one."""
        owner = self.owner(method)
        heirs = self.subclasses(owner, most_files) if owner else []
        return [found for each in heirs for found in self.names.classes.own(each, method.definition.name)]

    def callers(self, target: Located, most_files: int = _MOST_FILES) -> Callers:
        """Calls that reach a function, method or class. Those through a base class or an unknown object are likely."""
        return find_callers(self, target, most_files)
