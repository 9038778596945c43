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
        symmetry: str | Sequence[float] | None = None,
        guide: FileWithParts | Sequence[FileWithParts] | None = None,
        preview: bool | None = None,
        dump_stages: bool | None = None,
        triangles: int | None = None,
        distance_model: bool | None = None,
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

        quads: How many quads to aim for. From 100 to 200000. By default 5000.
        adaptivity: 0 makes quads of one size; 1 makes them smaller where the surface bends. From 0 to 1. By default
            0.5.
        feature_angle: An edge whose faces turn by more than this may be kept as a crease. From 0 to 180. By default 35.
        keep_uv_seams: Run edges along the seams of the source's texture coordinates.
        density_mask: Put more quads where this is white: colour, a channel such as colour.r, or a vertex attribute.
        density_ratio: How many times as many quads white gets as black, on the same area. From 0.04 to 25. By default
            4. It needs `density_mask`.
        symmetry: Mirror the result about x = 0, y = 0 or z = 0 exactly, or about the plane Ax + By + Cz + D = 0.
        guide: Curves for edges to follow, as .vxspline or OBJ lines; STRENGTH is 0.01 to 10, default 1.
        preview: Give a sound but approximate result, sooner.
        dump_stages: Also write each stage's result, as numbered OBJ files with vertex colours. See
            `job.artefact("stages/")`.
        triangles: Decimate to this many triangles, and make no quads. From 20 to 2000000.
        distance_model: Also write the result finely divided, and coloured by its distance from the source. See
            `job.artefact("distance.glb")`.
        up: The model's axis that should point up; it is turned to +y.
        forward: The model's axis that it faces along; it is turned to +z.
        height: Scale the model to this height. From 1e-06 to 1000000.
        origin: Move the model so that the middle of its base, or of its box, is at the origin.
        unwrap: When to make texture coordinates and bake; only --keep-uv-seams brings the source's own along. By
            default "when-missing".
        resolution: Texels along each side of the atlas. From 16 to 16384. By default 2048.
        texture_format: The format of the images that are made. By default "png".
        margin: The least gap between two islands; half of it is kept at the border. From 0 to 256. By default 4.
        density: Texels for each unit of length; without it, as many as fit. From 1e-06 to 1000000000.
        udim: Spill to more UDIM tiles when one can't hold the density. It needs `density`.
        turns: How islands may be turned. By default "any".
        per_material: Give each material a square of its own.
        atlas_picture: Also draw the atlas, with each island coloured by its stretch. See `job.artefact("atlas.png")`.
        bake: The maps to bake, with commas between: colour, alpha, normal, metallic-roughness, emission, occlusion,
            displacement. auto is the normal map and what the source has. By default "auto".
        normal_green: Where the normal map's green points: up as glTF and OpenGL have it, or down as DirectX does. By
            default "up".
        metallic: How metallic the whole result is, whatever the source says. From 0 to 1.
        thumbnail: Also draw the result, shaded and with its edges. See `job.artefact("thumbnail.png")`.
        threads: Threads to run on; 0 means one for each core. From 0 to 1024. By default 0.
        deadline: Fail the job once it has run this long; time in the queue does not count. From 0.001 to 604800. By
            default 3600.
        memory_limit: Fail the job once it holds this much memory; the worker's own limit also applies. From 1 to
            16777216.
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
        symmetry: str | Sequence[float] | None = None,
        guide: FileWithParts | Sequence[FileWithParts] | None = None,
        preview: bool | None = None,
        dump_stages: bool | None = None,
        triangles: int | None = None,
        distance_model: bool | None = None,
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
        height: Scale the model to this height. From 1e-06 to 1000000.
        origin: Move the model so that the middle of its base, or of its box, is at the origin.
        retopo: Remesh the model into quads, as the retopo job does.
        quads: How many quads to aim for. From 100 to 200000. By default 5000. It needs `retopo`.
        adaptivity: 0 makes quads of one size; 1 makes them smaller where the surface bends. From 0 to 1. By default
            0.5. It needs `retopo`.
        feature_angle: An edge whose faces turn by more than this may be kept as a crease. From 0 to 180. By default 35.
            It needs `retopo`.
        keep_uv_seams: Run edges along the seams of the source's texture coordinates. It needs `retopo`.
        density_mask: Put more quads where this is white: colour, a channel such as colour.r, or a vertex attribute. It
            needs `retopo`.
        density_ratio: How many times as many quads white gets as black, on the same area. From 0.04 to 25. By default
            4. It needs `density_mask`.
        symmetry: Mirror the result about x = 0, y = 0 or z = 0 exactly, or about the plane Ax + By + Cz + D = 0. It
            needs `retopo`.
        guide: Curves for edges to follow, as .vxspline or OBJ lines; STRENGTH is 0.01 to 10, default 1. It needs
            `retopo`.
        preview: Give a sound but approximate result, sooner. It needs `retopo`.
        dump_stages: Also write each stage's result, as numbered OBJ files with vertex colours. It needs `retopo`. See
            `job.artefact("stages/")`.
        triangles: Decimate to this many triangles, and make no quads. From 20 to 2000000. It needs `retopo`.
        distance_model: Also write the result finely divided, and coloured by its distance from the source. It needs
            `retopo`. See `job.artefact("distance.glb")`.
        unwrap: When to make texture coordinates: by default never, or when-missing with --retopo.
        resolution: Texels along each side of the atlas. From 16 to 16384. By default 2048.
        texture_format: The format of the images that are made. By default "png".
        margin: The least gap between two islands; half of it is kept at the border. From 0 to 256. By default 4.
        density: Texels for each unit of length; without it, as many as fit. From 1e-06 to 1000000000.
        udim: Spill to more UDIM tiles when one can't hold the density. It needs `density`.
        turns: How islands may be turned. By default "any".
        per_material: Give each material a square of its own.
        atlas_picture: Also draw the atlas, with each island coloured by its stretch. See `job.artefact("atlas.png")`.
        bake: The maps to bake, with commas between: colour, alpha, normal, metallic-roughness, emission, occlusion,
            displacement. auto is the normal map and what the source has. By default "auto". It needs `retopo`.
        normal_green: Where the normal map's green points: up as glTF and OpenGL have it, or down as DirectX does. By
            default "up". It needs `retopo`.
        metallic: How metallic the whole result is, whatever the source says. From 0 to 1. It needs `retopo`.
        lods: Add this many simpler levels of each mesh. From 0 to 16. By default 0.
        lod_ratio: The share of a level's triangles that the next one keeps. From 0.01 to 0.95. By default 0.5. It needs
            `lods`.
        meshlets: Add a hierarchy of clusters to each mesh.
        distance_field: Add a signed distance field of the model.
        distance_field_resolution: Samples along the field's longest side. From 8 to 512. By default 64. It needs
            `distance_field`.
        keep_order: Keep a glTF's triangles in the source's order, not in the best one for the vertex cache.
        compress: Quantise a glTF's vertices and pack its data with meshopt.
        thumbnail: Also draw the result, shaded and with its edges. See `job.artefact("thumbnail.png")`.
        threads: Threads to run on; 0 means one for each core. From 0 to 1024. By default 0.
        deadline: Fail the job once it has run this long; time in the queue does not count. From 0.001 to 604800. By
            default 3600.
        memory_limit: Fail the job once it holds this much memory; the worker's own limit also applies. From 1 to
            16777216.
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
        until: Literal["charts", "flat", "packed"] | None = None,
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

        resolution: Texels along each side of the atlas. From 16 to 16384. By default 2048.
        texture_format: The format of the images that are made. By default "png".
        margin: The least gap between two islands; half of it is kept at the border. From 0 to 256. By default 4.
        density: Texels for each unit of length; without it, as many as fit. From 1e-06 to 1000000000.
        udim: Spill to more UDIM tiles when one can't hold the density. It needs `density`.
        turns: How islands may be turned. By default "any".
        per_material: Give each material a square of its own.
        atlas_picture: Also draw the atlas, with each island coloured by its stretch. See `job.artefact("atlas.png")`.
        until: Stop after cutting charts or flattening them, to look at that stage; only packed is a finished atlas. By
            default "packed".
        threads: Threads to run on; 0 means one for each core. From 0 to 1024. By default 0.
        deadline: Fail the job once it has run this long; time in the queue does not count. From 0.001 to 604800. By
            default 3600.
        memory_limit: Fail the job once it holds this much memory; the worker's own limit also applies. From 1 to
            16777216.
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

        resolution: Texels along each side of the atlas. From 16 to 16384. By default 2048.
        texture_format: The format of the images that are made. By default "png".
        margin: The least gap between two islands; half of it is kept at the border. From 0 to 256. By default 4.
        density: Texels for each unit of length; without it, as many as fit. From 1e-06 to 1000000000.
        udim: Spill to more UDIM tiles when one can't hold the density. It needs `density`.
        turns: How islands may be turned. By default "any".
        per_material: Give each material a square of its own.
        atlas_picture: Also draw the atlas, with each island coloured by its stretch. See `job.artefact("atlas.png")`.
        keep_stacked: Move islands that lie on one another together.
        threads: Threads to run on; 0 means one for each core. From 0 to 1024. By default 0.
        deadline: Fail the job once it has run this long; time in the queue does not count. From 0.001 to 604800. By
            default 3600.
        memory_limit: Fail the job once it holds this much memory; the worker's own limit also applies. From 1 to
            16777216.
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
        resolution: Texels along each side of the atlas. From 16 to 16384. By default 2048.
        texture_format: The format of the images that are made. By default "png".
        bake: The maps to bake, with commas between: colour, alpha, normal, metallic-roughness, emission, occlusion,
            displacement. auto is the normal map and what the source has. By default "auto".
        normal_green: Where the normal map's green points: up as glTF and OpenGL have it, or down as DirectX does. By
            default "up".
        metallic: How metallic the whole result is, whatever the source says. From 0 to 1.
        threads: Threads to run on; 0 means one for each core. From 0 to 1024. By default 0.
        deadline: Fail the job once it has run this long; time in the queue does not count. From 0.001 to 604800. By
            default 3600.
        memory_limit: Fail the job once it holds this much memory; the worker's own limit also applies. From 1 to
            16777216.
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
        height: Scale the model so that its body, without hair and accessories, has this height. From 1e-06 to 1000000.
        grow_cloth: Give chains of spring bones to the hair or skirt that has none.
        cloth_bones: The most bones to grow. From 3 to 1000. By default 96. It needs `grow_cloth`.
        share_normals: Give separate parts of the body the same normals where they meet.
        spread_twist: Share each wrist's roll along its forearm, through twist bones.
        clips: Retarget the clips of this other rig, by role.
        clip: Take only the clip of this name. It needs `clips`.
        clips_roles: Corrections to the roles of that rig. It needs `clips`.
        sheet: Also draw the character with its roles, classes and chains. See `job.artefact("sheet.png")`.
        threads: Threads to run on; 0 means one for each core. From 0 to 1024. By default 0.
        deadline: Fail the job once it has run this long; time in the queue does not count. From 0.001 to 604800. By
            default 3600.
        memory_limit: Fail the job once it holds this much memory; the worker's own limit also applies. From 1 to
            16777216.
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
        muzzle: str | Sequence[float] | None = None,
        weapon_up: str | Sequence[float] | None = None,
        grip: str | Sequence[float] | None = None,
        handguard: str | Sequence[float] | None = None,
        stock: str | Sequence[float] | None = None,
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
        finger: The finger that wears it, from left-thumb to right-little. By default "left-ring". It needs `ring`.
        necklace: A pendant, with or without a cord.
        pendant_size: The pendant's length, in place of one that suits the body. From 0.002 to 1. It needs `necklace`.
        weapon: A weapon for one hand or two.
        weapon_length: The weapon's real length, if its model is not to scale. From 0.01 to 100. It needs `weapon`.
        weapon_hand: The hand on the grip. By default "right". It needs `weapon`.
        hands: How many hands hold it. From 1 to 2. It needs `weapon`.
        muzzle: The direction in the weapon's file that it points along. It needs `weapon`.
        weapon_up: The direction in its file from the grip toward the sights. It needs `weapon`.
        grip: The middle of the grip, in its file. It needs `weapon`.
        handguard: The middle of what the support hand holds, in its file. It needs `weapon`.
        stock: The point that rests against the shoulder, in its file. It needs `weapon`.
        aim_yaw: Aim this far to the character's left of straight ahead. From -45 to 45. By default 0. It needs
            `weapon`.
        aim_pitch: Aim this far above level. From -45 to 45. By default 0. It needs `weapon`.
        rig: A corrected sidecar of the body.
        pose: Fit on the body as one of its clips poses it, at a time in seconds.
        threads: Threads to run on; 0 means one for each core. From 0 to 1024. By default 0.
        deadline: Fail the job once it has run this long; time in the queue does not count. From 0.001 to 604800. By
            default 3600.
        memory_limit: Fail the job once it holds this much memory; the worker's own limit also applies. From 1 to
            16777216.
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
        triangles: The most triangles for all the garments together; by default it follows the body, up to 20000. From
            200 to 200000.
        shading: How the garments are shaded; by default as the body is.
        chains: Give skirts and coat tails chains of spring bones.
        keep_covered: Keep in outfit.glb the skin and the inner layers that no pose shows.
        clips: Retarget the clips of this other rig, by role.
        clip: Take only the clip of this name. It needs `clips`.
        clips_roles: Corrections to the roles of that rig. It needs `clips`.
        threads: Threads to run on; 0 means one for each core. From 0 to 1024. By default 0.
        deadline: Fail the job once it has run this long; time in the queue does not count. From 0.001 to 604800. By
            default 3600.
        memory_limit: Fail the job once it holds this much memory; the worker's own limit also applies. From 1 to
            16777216.
        no_cache: Run the job even if its result is in the cache.
        """
        return self._forward("garment", locals())

    def view(
        self, model: Model, *,
        up: str | None = None,
        forward: str | None = None,
        height: float | None = None,
        origin: Literal["bottom", "centre"] | None = None,
        triangles: int | None = None,
        resolution: int | None = None,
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
        """Make a light, plain copy of any model, for a viewer to show. It writes glb.

        up: The model's axis that should point up; it is turned to +y.
        forward: The model's axis that it faces along; it is turned to +z.
        height: Scale the model to this height. From 1e-06 to 1000000.
        origin: Move the model so that the middle of its base, or of its box, is at the origin.
        triangles: Reduce a model that shows more triangles than this. From 100 to 20000000. By default 300000.
        resolution: Shrink an image with a side of more texels than this. From 16 to 16384. By default 1024.
        threads: Threads to run on; 0 means one for each core. From 0 to 1024. By default 0.
        deadline: Fail the job once it has run this long; time in the queue does not count. From 0.001 to 604800. By
            default 3600.
        memory_limit: Fail the job once it holds this much memory; the worker's own limit also applies. From 1 to
            16777216.
        no_cache: Run the job even if its result is in the cache.
        """
        return self._forward("view", locals())
