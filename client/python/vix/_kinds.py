"""A method for each kind of job. client/python/generate_kinds.py writes this file."""

from __future__ import annotations

from typing import Any, Generic, Iterable, Literal, Sequence, TypeVar

from ._types import File, Files, FileWithParts, Formats, Model, PathName

J = TypeVar("J")


class Kinds(Generic[J]):
    """A setting that is None is left to the server. `Client.submit` describes the arguments that are no settings."""

    def _submit(self, kind: str, model: Model, arguments: dict[str, Any]) -> J:
        raise NotImplementedError

    def _forward(self, kind: str, arguments: dict[str, Any]) -> J:
        settings = {name: value for name, value in arguments.items() if name not in ("self", "model")}
        return self._submit(kind, arguments["model"], settings)

    def retopo(
        self, model: Model, *,
        quads: int | None = None,
        adaptivity: float | None = None,
        feature_angle: float | None = None,
        keep_uv_seams: bool | None = None,
        density_mask: str | None = None,
        density_ratio: float | None = None,
        symmetry: str | None = None,
        guide: FileWithParts | Sequence[FileWithParts] | None = None,
        preview: bool | None = None,
        dump_stages: bool | None = None,
        triangles: int | None = None,
        up: str | None = None,
        forward: str | None = None,
        height: float | None = None,
        origin: Literal["bottom", "centre"] | None = None,
        unwrap: Literal["never", "when-missing", "always"] | None = None,
        resolution: int | None = None,
        texture_format: Literal["png", "jpeg", "webp"] | None = None,
        margin: float | None = None,
        density: float | None = None,
        udim: bool | None = None,
        turns: Literal["any", "quarter", "none"] | None = None,
        per_material: bool | None = None,
        atlas_picture: bool | None = None,
        bake: str | None = None,
        normal_green: Literal["up", "down"] | None = None,
        metallic: float | None = None,
        thumbnail: bool | None = None,
        threads: int | None = None,
        deadline: float | None = None,
        memory_limit: int | None = None,
        no_cache: bool | None = None,
        format: Formats | None = None,
        name: str | None = None,
        member: str | None = None,
        files: Files | None = None,
        roots: Iterable[PathName] | None = None,
        priority: int | None = None,
        label: str | None = None,
        id: str | None = None,
    ) -> J:
        """Remesh a model into quads that follow its shape, unwrap them, and bake its look onto them. It writes obj or
        glb or gltf.

        quads: How many quads to aim for.
        adaptivity: 0 makes quads of one size; 1 makes them smaller where the surface bends.
        feature_angle: An edge whose faces turn by more than this may be kept as a crease.
        keep_uv_seams: Run edges along the seams of the source's texture coordinates.
        density_mask: Put more quads where this is white: colour, a channel such as colour.r, or a vertex attribute.
        density_ratio: How many times as many quads white gets as black, on the same area.
        symmetry: Mirror the result about x = 0, y = 0 or z = 0 exactly, or about the plane Ax + By + Cz + D = 0.
        guide: Curves for edges to follow, as .vxspline or OBJ lines; STRENGTH is 0.01 to 10, default 1.
        preview: Give a sound but approximate result, sooner.
        dump_stages: Also write each stage's result, as numbered OBJ files with vertex colours.
        triangles: Decimate to this many triangles, and make no quads.
        up: The model's axis that should point up; it is turned to +y.
        forward: The model's axis that it faces along; it is turned to +z.
        height: Scale the model to this height.
        origin: Move the model so that the middle of its base, or of its box, is at the origin.
        unwrap: When to make texture coordinates and bake; only --keep-uv-seams brings the source's own along.
        resolution: Texels along each side of the atlas.
        texture_format: The format of the images that are made.
        margin: The least gap between two islands; half of it is kept at the border.
        density: Texels for each unit of length; without it, as many as fit.
        udim: Spill to more UDIM tiles when one can't hold the density.
        turns: How islands may be turned.
        per_material: Give each material a square of its own.
        atlas_picture: Also draw the atlas, with each island coloured by its stretch.
        bake: The maps to bake, with commas between: colour, alpha, normal, metallic-roughness, emission, occlusion, .
        normal_green: Where the normal map's green points: up as glTF and OpenGL have it, or down as DirectX does.
        metallic: How metallic the whole result is, whatever the source says.
        thumbnail: Also draw the result, shaded and with its edges.
        threads: Threads to run on; 0 means one for each core.
        deadline: Fail the job once it has run this long; time in the queue does not count.
        memory_limit: Fail the job once it holds this much memory; the worker's own limit also applies.
        no_cache: Run the job even if its result is in the cache.
        """
        return self._forward("retopo", locals())

    def import_(
        self, model: Model, *,
        up: str | None = None,
        forward: str | None = None,
        height: float | None = None,
        origin: Literal["bottom", "centre"] | None = None,
        retopo: bool | None = None,
        quads: int | None = None,
        adaptivity: float | None = None,
        feature_angle: float | None = None,
        keep_uv_seams: bool | None = None,
        density_mask: str | None = None,
        density_ratio: float | None = None,
        symmetry: str | None = None,
        guide: FileWithParts | Sequence[FileWithParts] | None = None,
        preview: bool | None = None,
        dump_stages: bool | None = None,
        triangles: int | None = None,
        unwrap: Literal["never", "when-missing", "always"] | None = None,
        resolution: int | None = None,
        texture_format: Literal["png", "jpeg", "webp"] | None = None,
        margin: float | None = None,
        density: float | None = None,
        udim: bool | None = None,
        turns: Literal["any", "quarter", "none"] | None = None,
        per_material: bool | None = None,
        atlas_picture: bool | None = None,
        bake: str | None = None,
        normal_green: Literal["up", "down"] | None = None,
        metallic: float | None = None,
        lods: int | None = None,
        lod_ratio: float | None = None,
        meshlets: bool | None = None,
        distance_field: bool | None = None,
        distance_field_resolution: int | None = None,
        keep_order: bool | None = None,
        compress: bool | None = None,
        thumbnail: bool | None = None,
        threads: int | None = None,
        deadline: float | None = None,
        memory_limit: int | None = None,
        no_cache: bool | None = None,
        format: Formats | None = None,
        name: str | None = None,
        member: str | None = None,
        files: Files | None = None,
        roots: Iterable[PathName] | None = None,
        priority: int | None = None,
        label: str | None = None,
        id: str | None = None,
    ) -> J:
        """Convert any model into a game-ready asset, keeping all that it holds. It writes obj or glb or gltf or vrm.

        up: The model's axis that should point up; it is turned to +y.
        forward: The model's axis that it faces along; it is turned to +z.
        height: Scale the model to this height.
        origin: Move the model so that the middle of its base, or of its box, is at the origin.
        retopo: Remesh the model into quads, as the retopo job does.
        quads: How many quads to aim for.
        adaptivity: 0 makes quads of one size; 1 makes them smaller where the surface bends.
        feature_angle: An edge whose faces turn by more than this may be kept as a crease.
        keep_uv_seams: Run edges along the seams of the source's texture coordinates.
        density_mask: Put more quads where this is white: colour, a channel such as colour.r, or a vertex attribute.
        density_ratio: How many times as many quads white gets as black, on the same area.
        symmetry: Mirror the result about x = 0, y = 0 or z = 0 exactly, or about the plane Ax + By + Cz + D = 0.
        guide: Curves for edges to follow, as .vxspline or OBJ lines; STRENGTH is 0.01 to 10, default 1.
        preview: Give a sound but approximate result, sooner.
        dump_stages: Also write each stage's result, as numbered OBJ files with vertex colours.
        triangles: Decimate to this many triangles, and make no quads.
        unwrap: When to make texture coordinates: by default never, or when-missing with --retopo.
        resolution: Texels along each side of the atlas.
        texture_format: The format of the images that are made.
        margin: The least gap between two islands; half of it is kept at the border.
        density: Texels for each unit of length; without it, as many as fit.
        udim: Spill to more UDIM tiles when one can't hold the density.
        turns: How islands may be turned.
        per_material: Give each material a square of its own.
        atlas_picture: Also draw the atlas, with each island coloured by its stretch.
        bake: The maps to bake, with commas between: colour, alpha, normal, metallic-roughness, emission, occlusion, .
        normal_green: Where the normal map's green points: up as glTF and OpenGL have it, or down as DirectX does.
        metallic: How metallic the whole result is, whatever the source says.
        lods: Add this many simpler levels of each mesh.
        lod_ratio: The share of a level's triangles that the next one keeps.
        meshlets: Add a hierarchy of clusters to each mesh.
        distance_field: Add a signed distance field of the model.
        distance_field_resolution: Samples along the field's longest side.
        keep_order: Keep a glTF's triangles in the source's order, not in the best one for the vertex cache.
        compress: Quantise a glTF's vertices and pack its data with meshopt.
        thumbnail: Also draw the result, shaded and with its edges.
        threads: Threads to run on; 0 means one for each core.
        deadline: Fail the job once it has run this long; time in the queue does not count.
        memory_limit: Fail the job once it holds this much memory; the worker's own limit also applies.
        no_cache: Run the job even if its result is in the cache.
        """
        return self._forward("import", locals())

    def unwrap(
        self, model: Model, *,
        resolution: int | None = None,
        texture_format: Literal["png", "jpeg", "webp"] | None = None,
        margin: float | None = None,
        density: float | None = None,
        udim: bool | None = None,
        turns: Literal["any", "quarter", "none"] | None = None,
        per_material: bool | None = None,
        atlas_picture: bool | None = None,
        threads: int | None = None,
        deadline: float | None = None,
        memory_limit: int | None = None,
        no_cache: bool | None = None,
        format: Formats | None = None,
        name: str | None = None,
        member: str | None = None,
        files: Files | None = None,
        roots: Iterable[PathName] | None = None,
        priority: int | None = None,
        label: str | None = None,
        id: str | None = None,
    ) -> J:
        """Cut a model into islands, flatten them and pack them into an atlas. It writes obj or glb or gltf or vrm.

        resolution: Texels along each side of the atlas.
        texture_format: The format of the images that are made.
        margin: The least gap between two islands; half of it is kept at the border.
        density: Texels for each unit of length; without it, as many as fit.
        udim: Spill to more UDIM tiles when one can't hold the density.
        turns: How islands may be turned.
        per_material: Give each material a square of its own.
        atlas_picture: Also draw the atlas, with each island coloured by its stretch.
        threads: Threads to run on; 0 means one for each core.
        deadline: Fail the job once it has run this long; time in the queue does not count.
        memory_limit: Fail the job once it holds this much memory; the worker's own limit also applies.
        no_cache: Run the job even if its result is in the cache.
        """
        return self._forward("unwrap", locals())

    def pack(
        self, model: Model, *,
        resolution: int | None = None,
        texture_format: Literal["png", "jpeg", "webp"] | None = None,
        margin: float | None = None,
        density: float | None = None,
        udim: bool | None = None,
        turns: Literal["any", "quarter", "none"] | None = None,
        per_material: bool | None = None,
        atlas_picture: bool | None = None,
        keep_stacked: bool | None = None,
        threads: int | None = None,
        deadline: float | None = None,
        memory_limit: int | None = None,
        no_cache: bool | None = None,
        format: Formats | None = None,
        name: str | None = None,
        member: str | None = None,
        files: Files | None = None,
        roots: Iterable[PathName] | None = None,
        priority: int | None = None,
        label: str | None = None,
        id: str | None = None,
    ) -> J:
        """Pack the islands that a model already has, without changing their shapes. It writes obj or glb or gltf or
        vrm.

        resolution: Texels along each side of the atlas.
        texture_format: The format of the images that are made.
        margin: The least gap between two islands; half of it is kept at the border.
        density: Texels for each unit of length; without it, as many as fit.
        udim: Spill to more UDIM tiles when one can't hold the density.
        turns: How islands may be turned.
        per_material: Give each material a square of its own.
        atlas_picture: Also draw the atlas, with each island coloured by its stretch.
        keep_stacked: Move islands that lie on one another together.
        threads: Threads to run on; 0 means one for each core.
        deadline: Fail the job once it has run this long; time in the queue does not count.
        memory_limit: Fail the job once it holds this much memory; the worker's own limit also applies.
        no_cache: Run the job even if its result is in the cache.
        """
        return self._forward("pack", locals())

    def bake(
        self, model: Model, *,
        from_: Model,
        resolution: int | None = None,
        texture_format: Literal["png", "jpeg", "webp"] | None = None,
        bake: str | None = None,
        normal_green: Literal["up", "down"] | None = None,
        metallic: float | None = None,
        threads: int | None = None,
        deadline: float | None = None,
        memory_limit: int | None = None,
        no_cache: bool | None = None,
        format: Formats | None = None,
        name: str | None = None,
        member: str | None = None,
        files: Files | None = None,
        roots: Iterable[PathName] | None = None,
        priority: int | None = None,
        label: str | None = None,
        id: str | None = None,
    ) -> J:
        """Bake the look of a detailed model into the atlas of a simple one. It writes obj or glb or gltf or vrm.

        from_: The detailed model, in the same place as the input.
        resolution: Texels along each side of the atlas.
        texture_format: The format of the images that are made.
        bake: The maps to bake, with commas between: colour, alpha, normal, metallic-roughness, emission, occlusion, .
        normal_green: Where the normal map's green points: up as glTF and OpenGL have it, or down as DirectX does.
        metallic: How metallic the whole result is, whatever the source says.
        threads: Threads to run on; 0 means one for each core.
        deadline: Fail the job once it has run this long; time in the queue does not count.
        memory_limit: Fail the job once it holds this much memory; the worker's own limit also applies.
        no_cache: Run the job even if its result is in the cache.
        """
        return self._forward("bake", locals())

    def rig(
        self, model: Model, *,
        roles: File | None = None,
        style: File | None = None,
        face_forward: bool | None = None,
        height: float | None = None,
        grow_cloth: Literal["hair", "skirt", "all"] | None = None,
        cloth_bones: int | None = None,
        share_normals: bool | None = None,
        spread_twist: bool | None = None,
        clips: Model | None = None,
        clip: str | Sequence[str] | None = None,
        clips_roles: File | None = None,
        sheet: bool | None = None,
        threads: int | None = None,
        deadline: float | None = None,
        memory_limit: int | None = None,
        no_cache: bool | None = None,
        format: Formats | None = None,
        name: str | None = None,
        member: str | None = None,
        files: Files | None = None,
        roots: Iterable[PathName] | None = None,
        priority: int | None = None,
        label: str | None = None,
        id: str | None = None,
    ) -> J:
        """Find a character's bones, surfaces, chains and sizes, and write them to a sidecar. It writes json or glb or
        vrm.

        roles: Corrections to any answer, and more rules for names; an edited sidecar will do.
        style: Your own outline widths and shading hints for the classes of surface.
        face_forward: Turn the model, with its clips, to stand along +y and face +z.
        height: Scale the model so that its body, without hair and accessories, has this height.
        grow_cloth: Give chains of spring bones to the hair or skirt that has none.
        cloth_bones: The most bones to grow.
        share_normals: Give separate parts of the body the same normals where they meet.
        spread_twist: Share each wrist's roll along its forearm, through twist bones.
        clips: Retarget the clips of this other rig, by role.
        clip: Take only the clip of this name.
        clips_roles: Corrections to the roles of that rig.
        sheet: Also draw the character with its roles, classes and chains.
        threads: Threads to run on; 0 means one for each core.
        deadline: Fail the job once it has run this long; time in the queue does not count.
        memory_limit: Fail the job once it holds this much memory; the worker's own limit also applies.
        no_cache: Run the job even if its result is in the cache.
        """
        return self._forward("rig", locals())

    def fit(
        self, model: Model, *,
        ring: Model | None = None,
        finger: Literal["left-thumb", "left-index", "left-middle", "left-ring", "left-little", "right-thumb",
                        "right-index", "right-middle", "right-ring", "right-little"] | None = None,
        necklace: Model | None = None,
        pendant_size: float | None = None,
        weapon: Model | None = None,
        weapon_length: float | None = None,
        weapon_hand: Literal["right", "left"] | None = None,
        hands: int | None = None,
        muzzle: str | None = None,
        weapon_up: str | None = None,
        grip: str | None = None,
        handguard: str | None = None,
        stock: str | None = None,
        aim_yaw: float | None = None,
        aim_pitch: float | None = None,
        rig: File | None = None,
        pose: str | None = None,
        threads: int | None = None,
        deadline: float | None = None,
        memory_limit: int | None = None,
        no_cache: bool | None = None,
        format: Formats | None = None,
        name: str | None = None,
        member: str | None = None,
        files: Files | None = None,
        roots: Iterable[PathName] | None = None,
        priority: int | None = None,
        label: str | None = None,
        id: str | None = None,
    ) -> J:
        """Fit a ring, a necklace or a weapon to a body, by measuring both. It writes folder.

        ring: A ring, at any scale and orientation.
        finger: The finger that wears it, from left-thumb to right-little.
        necklace: A pendant, with or without a cord.
        pendant_size: The pendant's length, in place of one that suits the body.
        weapon: A weapon for one hand or two.
        weapon_length: The weapon's real length, if its model is not to scale.
        weapon_hand: The hand on the grip.
        hands: How many hands hold it.
        muzzle: The direction in the weapon's file that it points along.
        weapon_up: The direction in its file from the grip toward the sights.
        grip: The middle of the grip, in its file.
        handguard: The middle of what the support hand holds, in its file.
        stock: The point that rests against the shoulder, in its file.
        aim_yaw: Aim this far to the character's left of straight ahead.
        aim_pitch: Aim this far above level.
        rig: A corrected sidecar of the body.
        pose: Fit on the body as one of its clips poses it, at a time in seconds.
        threads: Threads to run on; 0 means one for each core.
        deadline: Fail the job once it has run this long; time in the queue does not count.
        memory_limit: Fail the job once it holds this much memory; the worker's own limit also applies.
        no_cache: Run the job even if its result is in the cache.
        """
        return self._forward("fit", locals())

    def garment(
        self, model: Model, *,
        outfit: File | None = None,
        garment: File | Sequence[File] | None = None,
        rig: File | None = None,
        race: str | None = None,
        triangles: int | None = None,
        shading: Literal["flat", "smooth"] | None = None,
        chains: bool | None = None,
        keep_covered: bool | None = None,
        clips: Model | None = None,
        clip: str | Sequence[str] | None = None,
        clips_roles: File | None = None,
        threads: int | None = None,
        deadline: float | None = None,
        memory_limit: int | None = None,
        no_cache: bool | None = None,
        format: Formats | None = None,
        name: str | None = None,
        member: str | None = None,
        files: Files | None = None,
        roots: Iterable[PathName] | None = None,
        priority: int | None = None,
        label: str | None = None,
        id: str | None = None,
    ) -> J:
        """Grow clothes and armour on a rigged body. It writes folder.

        outfit: An outfit that `vixclient catalogue` lists, or a recipe for one.
        garment: A garment that `vixclient catalogue` lists, or a recipe for one.
        rig: A corrected sidecar of the body.
        race: Apply the recipes' overrides for this race.
        triangles: The most triangles for all the garments together; by default it follows the body, up to 20000.
        shading: How the garments are shaded; by default as the body is.
        chains: Give skirts and coat tails chains of spring bones.
        keep_covered: Keep in outfit.glb the skin and the inner layers that no pose shows.
        clips: Retarget the clips of this other rig, by role.
        clip: Take only the clip of this name.
        clips_roles: Corrections to the roles of that rig.
        threads: Threads to run on; 0 means one for each core.
        deadline: Fail the job once it has run this long; time in the queue does not count.
        memory_limit: Fail the job once it holds this much memory; the worker's own limit also applies.
        no_cache: Run the job even if its result is in the cache.
        """
        return self._forward("garment", locals())
