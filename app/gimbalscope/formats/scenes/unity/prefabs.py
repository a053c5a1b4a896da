"""Fills in prefab instances: nested ones, variants and models, each with its overrides."""

from dataclasses import dataclass, field
from pathlib import Path

from gimbalscope.core import Refused
from gimbalscope.formats.scenes.engines.project import Unavailable
from gimbalscope.formats.scenes.unity import models
from gimbalscope.formats.scenes.unity import text as yaml
from gimbalscope.formats.scenes.unity.assets import UnityProject
from gimbalscope.formats.scenes.unity.document import Instance, Properties, UnityFile, parse_file
from gimbalscope.formats.scenes.unity.objects import GameObject, Ids

_LOW_63_BITS = (1 << 63) - 1
# Unity stores these for the root of every instance, whether or not they differ from the prefab's.
_ROOT_OVERRIDES = {
    *(f"m_LocalPosition.{axis}" for axis in "xyz"),
    *(f"m_LocalRotation.{axis}" for axis in "xyzw"),
}


@dataclass
class Filled:
    roots: list[GameObject] = field(default_factory=list)
    ids: Ids = field(default_factory=dict)


def fill(file: UnityFile, path: Path, project: UnityProject) -> Filled:
    filled, parents = Filled(), dict[GameObject, int]()
    ids = filled.ids
    project.count_objects(len(file.transforms))
    for transform_id, (component, parent, _) in file.transforms.items():
        made = GameObject("", components={"GameObject": file.game_objects[component.owner]})
        made.components["Transform"], made.ids = component.properties, ids
        ids[transform_id], ids[component.owner] = (made, "Transform"), (made, "GameObject")
        parents[made] = parent
    with project.instancing(path):
        for instance_id, instance in file.instances.items():
            stand_ins = file.stand_ins.get(instance_id, {})
            root, inner = _instantiate(instance, project)
            # This is how a file that instances this one names them.
            ids.update({(instance_id ^ each) & _LOW_63_BITS: target for each, target in inner.items()})
            for own_id, source in stand_ins.items():
                ids[own_id] = inner.get(source) or (_unknown_child(root, source, instance), "Unknown")
            ids[instance_id], parents[root] = (root, "PrefabInstance"), instance.parent
    for component_id, (kind, owner, properties) in file.components.items():
        if owner in ids and ids[owner][1] != "Unknown":
            made = ids[owner][0]
            made.components[kind], ids[component_id] = properties, (made, kind)
            made.ids = ids if kind == "SkinnedMeshRenderer" else made.ids
    for name in file.lost_components:
        project.note("damaged", "A component is missing, as in a file that is cut short, from: {}.", name)
    _join(filled, parents, file, project)
    return filled


def _join(filled: Filled, parents: dict[GameObject, int], file: UnityFile, project: UnityProject) -> None:
    """Hangs each object from its parent, in the order of Unity's Hierarchy window."""
    ids, ranks = filled.ids, dict[GameObject, int]()
    for siblings in (file.roots, *(each.children for each in file.transforms.values())):
        ranks.update({ids[each][0]: rank for rank, each in enumerate(siblings) if each in ids})
    for made in sorted(parents, key=lambda made: ranks.get(made, made.root_order)):
        if not (parent_id := parents[made]):
            filled.roots.append(made)
        elif parent_id not in ids:
            raise Refused("damaged", f"The parent &{parent_id} of {made.title} is not a Transform.")
        else:
            parent = ids[parent_id][0]
            if parent.awaits is not None:
                project.count_objects()
                parent.hang_from(parent.awaits).awaits = None
            made.hang_from(parent)
    reached = {each for root in filled.roots for each in root.subtree()}
    for lost in (made for made in parents if made not in reached):
        above = set[GameObject]()
        for each in lost.lineage():
            if each in above:
                raise Refused("cycle", f"Its objects form a cycle: {each.title} is its own ancestor.")
            above.add(each)


def _unknown_child(root: GameObject, source: int, instance: Instance) -> GameObject:
    """For an object that was not found in its instance. It is shown only if something hangs from it."""
    made = GameObject(f"Unknown part &{source}", awaits=root)
    made.unsure = f"it stands for an object inside {root.title} that was not found, so its pose is unknown"
    made.override("Transform", instance.overrides.get(source, {}))
    return made


def _instantiate(instance: Instance, project: UnityProject) -> tuple[GameObject, Ids]:
    try:
        path = project.path_of(instance.guid)
        if path.suffix.lower() == ".prefab":
            inner = fill(project.load(path, parse_file), path, project)
            if len(inner.roots) != 1:
                raise Unavailable(f"has {len(inner.roots)} roots")
            root, ids = inner.roots[0], inner.ids
        else:
            root, ids = models.instantiate(path, project)
    except Unavailable as cause:
        root, ids = _placeholder(instance, str(cause), project)
    root.prefab = project.title_of(instance.guid)
    for target, overrides in instance.overrides.items():
        if target in ids:
            ids[target][0].override(ids[target][1], overrides)
        elif root.is_model and any(path.startswith("m_Local") for path in overrides):
            # In a prefab this is a leftover, which Unity ignores too. A model's ids are only inferred.
            root.doubt_children(f"an override names no known part of {root.prefab}")
    for made, kind in (ids[each] for each in instance.removed if each in ids):
        if kind == "GameObject":
            made.hang_from(None)
        elif kind != "Transform":
            made.components.pop(kind, None)
    return root, ids


def _likeliest(overrides: dict[int, Properties], known_id: int, *signs: set[str]) -> int | None:
    """The id of the override that belongs to the prefab's root.

    It is `known_id` if present, or else the only one with all the properties of the first set in `signs` that
    any has. None if there is no such one.
    """
    if known_id in overrides:
        return known_id
    for sign in signs:
        if found := [target for target, paths in overrides.items() if sign <= paths.keys()]:
            return found[0] if len(found) == 1 else None
    return None


def _placeholder(instance: Instance, cause: str, project: UnityProject) -> tuple[GameObject, Ids]:
    project.count_objects()
    title = project.title_of(instance.guid)
    root = GameObject(f"Missing prefab ({title})")
    hinted = _ROOT_OVERRIDES | {"m_LocalEulerAnglesHint.x"}
    transform = _likeliest(
        instance.overrides, models.ROOT_TRANSFORM, _ROOT_OVERRIDES | {"m_RootOrder"}, hinted, _ROOT_OVERRIDES
    )
    named = _likeliest(instance.overrides, models.ROOT_OBJECT, {"m_Name"})
    unknown = "pose" if transform is None else "scale"
    root.unsure = f"its {unknown} and children are in the prefab {title}, which {cause}"
    message = f"A prefab {cause}, so it is a placeholder, and the poses below it are unsure: {{}}."
    name = instance.overrides.get(named or 0, {}).get("m_Name")
    project.note("missing-instance", message, f"{yaml.string(name)} ({title})" if name else title)
    return root, {transform or 0: (root, "Transform"), named or 0: (root, "GameObject")}
