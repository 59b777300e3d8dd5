"""A MeSH that a user loaded from NLM, joined with what the built-in table knows."""

from dataclasses import replace

from tcexplore.mesh.vocabulary import Descriptor, Mesh


def is_subject(descriptor: Descriptor) -> bool:
    """Whether it is a subject heading: not a publication type (V), a place (Z), Male or Female."""
    return any(place[0] not in "VZ" for place in descriptor.tree_numbers)


def with_other_names(mesh: Mesh, built_in: Mesh) -> Mesh:
    """`mesh` with the built-in names and synonyms added, except those that it already resolves."""

    def unknown(names: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(name for name in names if not mesh.resolve(name))

    def with_names(descriptor: Descriptor) -> Descriptor:
        if not (other := built_in.get(descriptor.ui)):
            return descriptor
        terms = descriptor.entry_terms + unknown((other.name, *other.entry_terms))
        return replace(descriptor, entry_terms=terms, synonyms=unknown(other.synonyms))

    return Mesh(map(with_names, mesh), mesh.year)


def with_newer_subjects(mesh: Mesh, built_in: Mesh) -> Mesh:
    """The built-in table's subject headings and their names, with all else from the older `mesh`."""

    def renamed(old: Descriptor, new: Descriptor) -> Descriptor:
        terms = dict.fromkeys((old.name, *old.entry_terms, *new.entry_terms))
        others = tuple(term for term in terms if term != new.name)
        return replace(old, name=new.name, entry_terms=others, subheadings=new.subheadings)

    subjects = (renamed(one, built_in[one.ui]) for one in mesh if is_subject(one) and one.ui in built_in)
    rest = (one for one in mesh if not is_subject(one))
    added = (one for one in built_in if one.ui not in mesh and not one.tree_numbers)
    return Mesh([*subjects, *rest, *added], built_in.year, tree_year=mesh.year)
