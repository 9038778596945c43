"""What the operators make, in a Blender with no window."""

import ast
import importlib
import math
import os
import sys
import tomllib
import unittest
from pathlib import Path
from typing import Any
from unittest import mock

import bpy
import numpy
from mathutils import Matrix

import studio
from studio import add, distance, dress, messages, pear, record, select, shown

ADD_ON = Path(__file__).resolve().parents[2] / "client" / "blender"


class Case(unittest.TestCase):
    def setUp(self) -> None:
        self.settings = studio.clear()

    def run_on(self, operator: Any, *objects: Any) -> None:
        select(*objects)
        self.assertEqual(operator(), {"FINISHED"})

    def assert_refused(self, operator: Any, item: Any, cause: str) -> None:
        select(item)
        before = record()
        self.assertRaisesRegex(RuntimeError, cause, operator)
        self.assertRegex(messages("ERROR"), cause)
        self.assertTrue(record() == before)

    def assert_looks_alike(self, before: Any, name: str) -> None:
        found = studio.differences(before, studio.render(name, *list(before)[3:]))
        print(name, found)
        self.assertLess(max(found.values()), 0.012, found)

    def assert_quads(self, item: Any) -> None:
        self.assertEqual({len(each.vertices) for each in item.data.polygons}, {4})
        self.assertAlmostEqual(len(item.data.polygons) / self.settings.quads, 1, delta=0.15)
        self.assertFalse(item.data.validate())


class Retopologize(Case):
    def test_quads_arrive_in_place_under_a_mirroring_parent(self) -> None:
        item, parent = pear('../<b>"a/b"</b> {0} é'), add("Parent", None)
        twin = add("Twin", item.data)
        item.parent, parent.scale, parent.rotation_euler = parent, (-2, 2, 2), (0.3, 0.5, 0.7)
        item.location, item.scale, item.rotation_euler = (5, 6, 7), (1, 0.5, 3), (1, 0, 0.4)
        item.modifiers.new("Smooth", "SUBSURF")
        item.modifiers.new("Later", "WIREFRAME").show_viewport = False
        self.settings.symmetry, self.settings.adaptivity = "y", 0
        source, name, matrix, twins = shown(item), item.name, item.matrix_world.copy(), record()[0]["Twin"]
        self.run_on(bpy.ops.vix.retopologize, item)

        self.assert_quads(item)
        points, faces = shown(item)
        self.assertLess(distance(source, (points, faces)), 0.015)
        self.assertEqual((item.name, item.parent, item.matrix_world), (name, parent, matrix))
        self.assertEqual(item.modifiers.keys(), ["Later"])
        self.assertTrue(record()[0][twin.name] == twins)
        self.assertEqual(len(item.data.vertices) - len(item.data.edges) + len(faces), 2)
        own = {tuple(each.co) for each in item.data.vertices}
        self.assertEqual(own, {(x, -y, z) for x, y, z in own})
        sides = numpy.linalg.norm(points[faces] - numpy.roll(points[faces], 1, axis=1), axis=2)
        self.assertLess(numpy.median(sides.max(axis=1) / sides.min(axis=1)), 1.6)  # Square in the world.
        self.assertTrue(all(each.normal.dot(each.center) > 0 for each in item.data.polygons))

    def test_the_look_is_baked_and_survives_saving(self) -> None:
        item = pear()
        dress(item, "</p> a/b")
        item.data.materials.append(painted := bpy.data.materials.new("Painted"))
        painted.use_nodes = True
        reader = painted.node_tree.nodes.new("ShaderNodeVertexColor")
        painted.node_tree.links.new(reader.outputs[0], painted.node_tree.nodes["Principled BSDF"].inputs["Base Color"])
        colours = item.data.color_attributes.new("Blush", "FLOAT_COLOR", "POINT")
        reader.layer_name = "Blush"
        for vertex, colour in zip(item.data.vertices, colours.data):
            colour.color = (0.1, 0.5 + 0.3 * vertex.co.x, 0.3, 1)
        for face in item.data.polygons:
            face.material_index = int(face.center.z < -0.5)
        before = studio.render("source")
        self.run_on(bpy.ops.vix.retopologize, item)
        self.assertEqual(messages("WARNING"), "")
        bpy.ops.wm.save_as_mainfile(filepath=str(Path("baked.blend").resolve()))
        bpy.ops.wm.open_mainfile(filepath=bpy.data.filepath)

        self.assert_looks_alike(before, "baked")
        item = bpy.data.objects["Pear"]
        self.assertEqual((item.data.name, item.data.uv_layers.keys()), ("Pear", ["Paint"]))
        nodes = item.data.materials[0].node_tree.nodes
        self.assertEqual(item.data.materials.keys(), ["</p> a/b", "Painted"])
        self.assertEqual(nodes["Principled BSDF"].inputs["IOR"].default_value, 1.25)
        images = [each.image for each in nodes if each.type == "TEX_IMAGE"]
        self.assertEqual([(bool(each.packed_file), each.size[0]) for each in images], [(True, 256)] * 3)
        for image in images:  # The comparison must be able to fail.
            image.colorspace_settings.name = "Non-Color" if image.colorspace_settings.name == "sRGB" else "sRGB"
        self.assertGreater(min(studio.differences(before, studio.render("broken")).values()), 0.03)

    def test_separate_maps_are_baked_and_procedural_nodes_stay(self) -> None:
        item = pear()
        tree = dress(item).node_tree
        inputs, glow = tree.nodes["Principled BSDF"].inputs, "Emission" if bpy.app.version < (4,) else "Emission Color"
        inputs["Emission Strength"].default_value = 3
        tree.nodes["Mapping"].inputs["Rotation"].default_value.z = 0.5
        tree.links.new(tree.nodes.new("ShaderNodeTexWave").outputs["Color"], inputs["Roughness"])
        tree.links.new(tree.nodes.new("ShaderNodeTexCoord").outputs["Object"], tree.nodes["Wave Texture"].inputs[0])
        tree.nodes["Wave Texture"].inputs["Scale"].default_value = 0.2
        for socket, paint in (("Metallic", lambda u, v: (u, u, u)), ("Alpha", lambda u, v: (v, v, v)),
                              (glow, lambda u, v: (v, 0.1, u))):
            node = tree.nodes.new("ShaderNodeTexImage")
            node.image = studio.image(socket, paint)
            tree.links.new(node.outputs["Color"], inputs[socket])
            if socket == "Alpha":
                tree.links.new(tree.nodes["Mapping"].outputs[0], node.inputs[0])
        before = studio.render("layered-source", "Metallic", "Alpha", glow)
        self.settings.texture_format = "webp"
        self.run_on(bpy.ops.vix.retopologize, item)
        self.assertEqual(messages("WARNING"), "")
        self.assert_looks_alike(before, "layered")

    def test_nodes_that_cannot_be_followed_are_named(self) -> None:
        tree = dress(item := pear()).node_tree
        next(each for each in tree.nodes if each.type == "MIX_RGB").blend_type = "OVERLAY"
        tree.nodes["Mapping"].inputs["Rotation"].default_value.z = 0.5
        self.run_on(bpy.ops.vix.unwrap, item)
        self.assertRegex(messages("WARNING"), "'Skin', Vix can't move the image of the node 'Image Texture'")
        self.run_on(bpy.ops.vix.retopologize, item)
        self.assertRegex(messages("WARNING"), "'Skin', Vix can't follow the nodes of Base Color.*'../colour'")

    def test_kept_seams_keep_the_material(self) -> None:
        item = pear()
        material = dress(item)
        before = studio.render("source")
        self.settings.keep_uv_seams, self.settings.quads = True, 1000
        self.run_on(bpy.ops.vix.retopologize, item)
        self.assertEqual(item.data.materials[:], [material])
        self.assert_looks_alike(before, "seams")

    def test_each_kind_of_curve_guides_edges(self) -> None:
        def slant(item: Any) -> float:
            """Of the edges about the middle of the front, in degrees from the nearest axis."""
            points = shown(item)[0] - item.location
            ends = points[[each.vertices[:] for each in item.data.edges]]
            near = ends[numpy.linalg.norm(ends.mean(axis=1) - (0, -0.8, 0), axis=1) < 0.3]
            x, _, z = (near[:, 1] - near[:, 0]).T
            return math.degrees(numpy.angle(((x + 1j * z) ** 4 / abs(x + 1j * z) ** 4).sum())) / 4

        self.settings.unwrap, self.settings.quads = "never", 600
        for kind, degrees in (("BEZIER", 30), ("POLY", -30), ("NURBS", 20)):
            item, curve = pear(), add("Guide", bpy.data.curves.new("Guide", "CURVE"))
            spline = curve.data.splines.new(kind)
            points = spline.bezier_points if kind == "BEZIER" else spline.points
            points.add(3)
            for point, x in zip(points, (-3, -1, 1, 3)):
                point.co = (x, 0, 0, 1)[:len(point.co)]
                if kind == "BEZIER":
                    point.handle_left_type = point.handle_right_type = "AUTO"
            spline.use_endpoint_u, curve.data.bevel_depth = True, 0.1
            item.location, curve.location, curve.scale = (4, 0, 2), (4, -0.8, 2), (0.25,) * 3
            curve.rotation_euler.y = -math.radians(degrees)
            self.run_on(bpy.ops.vix.retopologize, item, curve)
            self.assertAlmostEqual(slant(item), degrees, delta=8, msg=kind)
            self.assertAlmostEqual(curve.data.bevel_depth, 0.1)

    def test_a_rig_moves_the_new_mesh_as_it_did_the_old(self) -> None:
        item, rig = pear(), add("Rig", bpy.data.armatures.new("Rig"))
        select(rig)
        bpy.ops.object.mode_set(mode="EDIT")
        rig.data.edit_bones.new("Top").tail, rig.data.edit_bones.new("Base").tail = (0, 0, 1), (0, 0, -1)
        bpy.ops.object.mode_set(mode="OBJECT")
        groups = [item.vertex_groups.new(name=each) for each in ("Empty", "Half", "Top", "Base")]
        item.shape_key_add(name="Basis")
        swell = item.shape_key_add(name="Swell")
        for vertex in item.data.vertices:
            for group, weight in zip(groups[1:], (0.5, 0.5 + vertex.co.z / 2.6, 0.5 - vertex.co.z / 2.6)):
                group.add([vertex.index], weight, "REPLACE")
            swell.data[vertex.index].co.y += 0.4 * vertex.co.z ** 2
        swell.driver_add("value").driver.expression = "0.75"
        item.modifiers.new("Rig", "ARMATURE").object = rig
        item.modifiers.new("Smooth", "SUBSURF")
        item.scale, rig.pose.bones["Top"].rotation_quaternion = (1, 1.5, 1), (0.9, 0, 0, 0.4)
        posed = shown(item)
        self.run_on(bpy.ops.vix.retopologize, item)

        self.assert_quads(item)
        self.assertEqual(item.modifiers.keys(), ["Rig"])
        self.assertEqual(item.vertex_groups.keys(), ["Empty", "Half", "Top", "Base"])
        self.assertLess(distance(posed, shown(item)), 0.015)
        for vertex in item.data.vertices:
            weights = {each.group: each.weight for each in vertex.groups}
            self.assertNotIn(0, weights)
            self.assertAlmostEqual(weights[1], 0.5, places=3)
            self.assertAlmostEqual(weights.get(2, 0), 0.5 + vertex.co.z / 2.6, delta=0.02)
        item.data.shape_keys.animation_data.drivers[0].driver.expression = "0"
        self.assertGreater(distance(posed, shown(item)), 0.05)
        self.assertEqual((len(bpy.data.meshes), len(bpy.data.shape_keys), len(bpy.data.objects)), (1, 1, 2))

    def test_a_vertex_group_is_the_density_mask_and_twins_stay_twins(self) -> None:
        item = pear()
        twin = add("Twin", item.data)
        self.settings.density_mask, self.settings.unwrap = "Detail", "never"
        self.assert_refused(bpy.ops.vix.retopologize, item, "no vertex group 'Detail'")
        back = [each.index for each in item.data.vertices if each.co.y > 0]
        item.vertex_groups.new(name="Detail").add(back, 1, "ADD")
        self.run_on(bpy.ops.vix.retopologize, item, twin)
        self.assertEqual(item.data, twin.data)
        self.assertGreater(numpy.mean([each.center.y > 0 for each in item.data.polygons]), 0.65)


class Layouts(Case):
    def relay(self, operator: Any, name: str) -> Any:
        """Checks all that must stay."""
        item, other = pear(), pear("Other")
        other.data.materials.append(material := dress(item))
        other.hide_render = True
        item.data.materials.append(None)
        for face in item.data.polygons:
            face.material_index = int(face.center.y > 0.5)
        item.data.uv_layers.new(name="Lightmap")
        item.modifiers.new("Triangles", "TRIANGULATE")
        look, before = studio.render("source"), record()[0]
        self.run_on(operator, item)

        self.assert_looks_alike(look, name)
        after = record()[0]
        self.assertTrue(after["Other"] == before["Other"] and after["Pear"][:3] == before["Pear"][:3])
        self.assertTrue(after["Pear"][3][1] == before["Pear"][3][1] and after["Pear"][3][0] != before["Pear"][3][0])
        self.assertEqual(item.modifiers.keys(), ["Triangles"])
        self.assertEqual({each.image.size[0] for each in material.node_tree.nodes if each.type == "TEX_IMAGE"}, {64})
        return item

    @staticmethod
    def areas(item: Any, layer: int) -> Any:
        coordinates = numpy.array(studio.uvs(item, layer))
        corners = [coordinates[list(each.loop_indices)].T for each in item.data.polygons]
        return numpy.array([(u @ numpy.roll(v, -1) - v @ numpy.roll(u, -1)) / 2 for u, v in corners])

    def test_unwrap_gives_even_texels(self) -> None:
        item = self.relay(bpy.ops.vix.unwrap, "unwrapped")
        areas = numpy.array([each.area for each in item.data.polygons])
        density = self.areas(item, 0) / areas
        density /= numpy.median(density)
        self.assertGreater(density.min(), 0.8)
        self.assertLess(areas[density > 1.2].sum(), 0.02 * areas.sum())  # The pear's tip is a cone.
        self.assertTrue(0 < numpy.min(studio.uvs(item)) and numpy.max(studio.uvs(item)) < 1)

    def test_unwrap_spills_to_udim_tiles(self) -> None:
        self.settings.use_density, self.settings.density, self.settings.udim = True, 70, True
        self.assertGreater(numpy.max(studio.uvs(self.relay(bpy.ops.vix.unwrap, "tiled"))), 1)

    def test_repack_keeps_the_islands_shapes(self) -> None:
        item = self.relay(bpy.ops.vix.repack, "repacked")
        ratios = self.areas(item, 0) / self.areas(item, 1)
        self.assertLess(numpy.ptp(ratios), 0.01 * ratios.mean())

    def test_any_number_of_mapped_images_follow(self) -> None:
        tree = dress(item := pear()).node_tree
        inputs, mapped = tree.nodes["Principled BSDF"].inputs, tree.nodes["Mapping"].outputs[0]
        tree.links.new(mapped, tree.nodes["Image Texture.002"].inputs[0])
        sockets = ("Metallic", "Alpha", "Anisotropic")
        for index, socket in enumerate(sockets):
            node = tree.nodes.new("ShaderNodeTexImage")
            node.image = studio.image(socket, lambda u, v: (0.2 * index + 0.6 * v,) * 3, data=True)
            tree.links.new(mapped, node.inputs[0])
            tree.links.new(node.outputs["Color"], inputs[socket])
        before = studio.render("mapped-source", *sockets)
        self.run_on(bpy.ops.vix.unwrap, item)
        self.assertEqual(messages("WARNING"), "")
        self.assert_looks_alike(before, "mapped")

    def test_a_bare_mesh_with_ngons_and_repeated_faces_is_unwrapped(self) -> None:
        ring = [(math.cos(each * math.tau / 7), math.sin(each * math.tau / 7), 0) for each in range(7)]
        item = add("Odd", bpy.data.meshes.new("Odd"))
        item.data.from_pydata([(9, 9, 9), *ring, (0, 0, 1), *ring], [(0, 8)], [range(1, 8), (2, 1, 8), range(9, 16)])
        self.assert_refused(bpy.ops.vix.repack, item, "no UV map")
        self.run_on(bpy.ops.vix.unwrap, item)
        self.assertGreater(self.areas(item, 0).min(), 0.01)


class Failures(Case):
    def test_one_failed_job_leaves_every_object_alone(self) -> None:
        good, bad = pear(), pear("Bad")
        for vertex in bad.data.vertices:
            vertex.co = (vertex.co.x, 0, 0)
        select(good, bad)
        before = record()
        self.assertRaisesRegex(RuntimeError, "Bad: .*area", bpy.ops.vix.retopologize)
        self.assertTrue(record() == before)

    def test_what_cannot_be_worked_on_is_refused(self) -> None:
        self.assert_refused(bpy.ops.vix.retopologize, add("Void", bpy.data.meshes.new("Void")), "Void has no faces")
        (aside := pear("Aside")).data.transform(Matrix.Translation((5, 0, 0)))
        self.settings.symmetry = "x"
        self.assert_refused(bpy.ops.vix.retopologize, aside, "Set Origin")
        (flat := pear("Flat")).scale.z = 0
        self.assert_refused(bpy.ops.vix.unwrap, flat, "scaled flat")
        bpy.data.libraries.write(path := str(Path("library.blend").resolve()), {flat.data})
        with bpy.data.libraries.load(path, link=True) as (_, wanted):
            wanted.meshes = ["Flat"]
        self.assert_refused(bpy.ops.vix.retopologize, add("Linked", wanted.meshes[0]), "Make Local")

    def test_a_named_server_takes_the_token_file(self) -> None:
        server, item, preferences = studio.vixclient("ui"), pear(), studio.preferences()
        self.addCleanup(setattr, preferences, "server", "")
        preferences.server, preferences.token_file = server["url"], str(token := Path("token").resolve())
        self.assert_refused(bpy.ops.vix.unwrap, item, "token file")
        token.write_text("wrong")
        self.assert_refused(bpy.ops.vix.unwrap, item, "token")
        token.write_text(server["token"] + "\n")
        self.run_on(bpy.ops.vix.unwrap, item)


class Package(Case):
    def test_the_settings_are_those_of_the_server(self) -> None:
        sys.path.append(str(ADD_ON))
        maker = importlib.import_module("make_zip")
        with mock.patch.dict(os.environ, VIX_CLIENT_PROGRAM=studio.VIXCLIENT):
            self.assertTrue(maker.KINDS.read_text() == maker.kinds_text(), "Run make_zip.py --renew-settings")

    def test_both_descriptions_agree(self) -> None:
        manifest = tomllib.loads((ADD_ON / "vix_blender" / "blender_manifest.toml").read_text())
        # Blender takes bl_info out of an extension's module.
        statements = ast.parse((ADD_ON / "vix_blender" / "__init__.py").read_text()).body
        info = next(ast.literal_eval(each.value) for each in statements
                    if isinstance(each, ast.Assign) and ast.unparse(each).startswith("bl_info"))
        self.assertEqual(manifest["version"], "%d.%d.%d" % info["version"])
        self.assertEqual(manifest["tagline"], info["description"])


def main() -> None:
    studio.install()
    if unittest.main(__name__, argv=["results", "-v", "-k", studio.WORD or "test"], exit=False).result.wasSuccessful():
        Path("passed").touch()
