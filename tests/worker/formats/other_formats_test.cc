// FBX, Collada, 3MF and the long tail, in files small enough to work out by hand.
#include <zip.h>

#include "absl/strings/str_cat.h"
#include "kernel/base/portable_math.h"
#include "kernel/base/random.h"
#include "kernel/scene/placement.h"
#include "kernel/scene/pose.h"
#include "proto/artefact_names.h"
#include "tests/support/scratch.h"
#include "tests/worker/formats/reading.h"
#include "worker/formats/image/decode_image.h"
#include "worker/formats/image/encode_image.h"
#include "worker/formats/scan.h"

namespace vix {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;

// Of the first mesh that is shown. With a time, in the first clip.
Vec3 Corner(Scene scene, int corner, std::optional<double> seconds = std::nullopt) {
  if (seconds) Pose(scene, Clip(scene.clips.at(0)), *seconds);
  const int node = Instances(scene).at(0);
  const int vertex = scene.meshes[scene.nodes[node].mesh].primitives[0].faces.Corners()[corner];
  return Place(scene, WorldTransforms(scene), node).positions[vertex];
}

MATCHER_P3(IsAt, x, y, z, "") {
  *result_listener << "is at " << arg.x << ", " << arg.y << ", " << arg.z;
  return Distance(arg, Vec3{1.0 * x, 1.0 * y, 1.0 * z}) < 1e-5;
}

// A triangle with corners at the origin, at x = 1 and at y = 1, in metres.
std::string Fbx(const std::string& properties, const std::string& objects = "", const std::string& links = "") {
  return absl::StrCat(R"(; FBX 7.4.0 project file
FBXHeaderExtension:  {
  FBXVersion: 7400
}
GlobalSettings:  {
  Properties70:  {
    P: "UnitScaleFactor", "double", "Number", "",100
  }
}
Objects:  {
  Geometry: 1, "Geometry::sail", "Mesh" {
    Vertices: *9 { a: 0,0,0,1,0,0,0,1,0 }
    PolygonVertexIndex: *3 { a: 0,1,-3 }
    LayerElementMaterial: 0 {
      MappingInformationType: "AllSame"
      ReferenceInformationType: "IndexToDirect"
      Materials: *1 { a: 0 }
    }
    Layer: 0 {
      LayerElement: {
        Type: "LayerElementMaterial"
        TypedIndex: 0
      }
    }
  }
  Model: 2, "Model::sail", "Mesh" {
    Properties70:  {
)",
                      properties, "\n}\n}\n", objects, "\n}\nConnections:  {\nC: \"OO\",2,0\nC: \"OO\",1,2\n", links,
                      "\n}\n");
}

// With a clip of one second, whose one curve runs from 0 to `end` and has both slopes 0.
std::string FbxWithClip(const std::string& properties, const std::string& driven, const std::string& axis, int end,
                        int flags) {
  const std::string objects = absl::StrCat(R"(AnimationStack: 3, "AnimStack::hoist", "" { }
AnimationLayer: 4, "AnimLayer::base", "" { }
AnimationCurveNode: 5, "AnimCurveNode::R", "" { }
AnimationCurve: 6, "AnimCurve::", "" {
  KeyTime: *2 { a: 0,46186158000 }
  KeyValueFloat: *2 { a: 0,)",
                                           end, " }\nKeyAttrFlags: *1 { a: ", flags, R"( }
  KeyAttrDataFloat: *4 { a: 0,0,218434821,0 }
  KeyAttrRefCount: *1 { a: 2 }
})");
  return Fbx(
      properties, objects,
      absl::StrCat("C: \"OO\",4,3\nC: \"OO\",5,4\nC: \"OP\",5,2, \"", driven, "\"\nC: \"OP\",6,5, \"d|", axis, "\""));
}

Scene AnimatedFbx(const std::string& properties, const std::string& driven, const std::string& axis, int end,
                  int flags) {
  return MustRead(FbxWithClip(properties, driven, axis, end, flags)).scene;
}

constexpr int kStep = 0x2, kLinear = 0x4, kCubic = 0x408;

TEST(Fbx, TurnsAboutItsPivotBetweenItsPreAndPostRotationsInClipsToo) {
  const Scene scene = AnimatedFbx(R"(P: "RotationPivot", "Vector3D", "Vector", "",1,0,0
P: "PreRotation", "Vector3D", "Vector", "",90,0,0
P: "PostRotation", "Vector3D", "Vector", "",0,0,90
P: "GeometricTranslation", "Vector3D", "Vector", "",2,0,0)",
                                  "Lcl Rotation", "Z", 720, kLinear);
  ASSERT_EQ(scene.nodes.size(), 1);
  EXPECT_EQ(scene.clips.at(0).name, "hoist");
  // The first corner is 1 from the pivot. It starts a quarter turn back, and the pre-rotation takes y to z.
  EXPECT_THAT(Corner(scene, 0), IsAt(1, 0, -1));
  for (int frame = 0; frame <= 30; ++frame) {
    const double angle = Radians(24 * frame - 90);
    EXPECT_THAT(Corner(scene, 0, frame / 30.0), IsAt(1 + Cos(angle), 0, Sin(angle))) << frame;
  }
}

TEST(Fbx, FollowsStepsAndCubicCurves) {
  const Scene eased = AnimatedFbx("", "Lcl Translation", "Y", 10, kCubic);
  EXPECT_THAT(Corner(eased, 0, 0.2), IsAt(0, 10 * (3 * 0.04 - 2 * 0.008), 0));
  const Scene stepped = AnimatedFbx("", "Lcl Translation", "Y", 10, kStep);
  EXPECT_THAT(Corner(stepped, 0, 0.99), IsAt(0, 0, 0));
  EXPECT_THAT(Corner(stepped, 0, 1), IsAt(0, 10, 0));
  EXPECT_EQ(AnimatedFbx("", "Lcl Translation", "Y", 10, kLinear).clips.at(0).tracks.at(0).times.size(), 2);
}

TEST(Fbx, MayBeOnlyAClip) {
  Scene scene = MustRead(Replaced(FbxWithClip("", "Lcl Translation", "Y", 10, kLinear), "C: \"OO\",1,2\n", "")).scene;
  EXPECT_THAT(scene.meshes, testing::IsEmpty());
  Pose(scene, Clip(scene.clips.at(0)), 0.5);
  EXPECT_THAT(scene.nodes.at(0).transform.origin, IsAt(0, 5, 0));
}

TEST(Fbx, FindsTexturesByWindowsPathsAndPacksThemAsGltfWants) {
  std::string objects = "Material: 3, \"Material::cloth\", \"\" {\nShadingModel: \"phong\"\n}\n",
              links = "C: \"OO\",3,2\n";
  const std::array<std::string, 4> slots = {"DiffuseColor", "TransparentColor", "ReflectionFactor", "Bump"};
  ModelFiles files;
  std::array<std::string, 4> images;
  for (uint8_t i = 0; i < 4; ++i) {
    absl::StrAppend(&objects, "Texture: ", 10 + i, ", \"Texture::t\", \"\" {\nRelativeFilename: \"C:\\maps\\", 0 + i,
                    ".png\"\n}\n");
    absl::StrAppend(&links, "C: \"OP\",", 10 + i, ",3, \"", slots[i], "\"\n");
    const uint8_t grey = 50 * (i + 1);
    images[i] = *EncodePng(Raster::Filled(2, 2, {grey, grey, grey, 255}));
    files.referenced[absl::StrCat("C:/maps/", 0 + i, ".png")] = images[i];
  }
  const std::string bytes = Fbx("", objects, links);
  files.bytes = bytes;
  EXPECT_THAT(ScanReferences(files), ElementsAre("C:/maps/0.png", "C:/maps/1.png", "C:/maps/2.png", "C:/maps/3.png"));
  const LoadedModel model = MustRead(files);
  const auto pixel = [&](const TextureUse& use) {
    return DecodeImage(model.scene.images.at(model.scene.textures.at(use.texture).image).bytes)->At(0, 0);
  };
  const Material& cloth = model.scene.materials.at(0);
  EXPECT_EQ(pixel(cloth.base_colour_map), (Rgba{50, 50, 50, 100}));
  EXPECT_EQ(pixel(cloth.metallic_roughness_map), (Rgba{255, 255, 150, 255}));
  EXPECT_THAT(model.warnings, ElementsAre(HasSubstr("3.png")));
}

TEST(Fbx, RefusesWhatIsOldCutShortOrEndless) {
  const std::string whole = Fbx("");
  EXPECT_THAT(RefusalOf(Replaced(whole, "7400", "6100")), HasSubstr("is FBX 6.1"));
  for (size_t size = 30; size + 2 < whole.size(); size += 7) {
    ASSERT_THAT(RefusalOf(whole.substr(0, size)), HasSubstr("is truncated")) << size;
  }
  EXPECT_THAT(RefusalOf(Fbx("", "", "C: \"OO\",2,2")), HasSubstr("contains itself"));
}

std::string Source(const std::string& id, const std::string& words, int count, int stride = 1,
                   const std::string& kind = "float") {
  return absl::StrCat(
      "<source id='", id, "'><", kind, "_array id='", id, "-a' count='", count * stride, "'>", words, "</", kind,
      "_array><technique_common><accessor source='#", id, "-a' count='", count, "' stride='", stride, "'>",
      stride == 3 ? "<param name='X' type='float'/><param name='Y' type='float'/><param name='Z' type='float'/>" : "",
      "</accessor></technique_common></source>");
}

std::string Geometry(const std::string& id, const std::string& first_corner) {
  return absl::StrCat("<geometry id='", id, "' name='the ", id, "'><mesh>",
                      Source(id + "-p", first_corner + " 100 0 0 0 100 0", 3, 3), "<vertices id='", id,
                      "-v'><input semantic='POSITION' source='#", id, "-p'/></vertices>",
                      "<triangles count='1'><input semantic='VERTEX' source='#", id,
                      "-v' offset='0'/><p>0 1 2</p></triangles></mesh></geometry>\n");
}

// In centimetres with Z up. Its clip drives the second of two shapes.
std::string Collada() {
  return absl::StrCat(
      "<?xml version='1.0'?>\n<COLLADA version='1.4.1'><asset><unit meter='0.01'/><up_axis>Z_UP</up_axis></asset>\n",
      "<library_geometries>", Geometry("face", "0 0 0"), Geometry("smile", "-100 0 0"), Geometry("frown", "0 0 200"),
      "</library_geometries><library_controllers><controller id='shapes'><morph source='#face'>",
      Source("targets", "smile frown", 2, 1, "IDREF"), Source("weights", "0.5 0", 2),
      "<targets><input semantic='MORPH_TARGET' source='#targets'/><input semantic='MORPH_WEIGHT' source='#weights'/>",
      "</targets></morph></controller></library_controllers>\n<library_animations><animation>", Source("in", "0 2", 2),
      Source("out", "0 1", 2),
      "<sampler id='s'><input semantic='INPUT' source='#in'/><input semantic='OUTPUT' source='#out'/></sampler>",
      "<channel source='#s' target='weights(1)'/></animation></library_animations>\n",
      "<library_visual_scenes><visual_scene id='all'><node id='n' name='my head'><matrix>1 0.5 0 0 0 1 0 0 0 0 1 0 0 0 "
      "0 1</matrix>",
      "<instance_controller url='#shapes'/></node></visual_scene></library_visual_scenes>\n",
      "<scene><instance_visual_scene url='#all'/></scene></COLLADA>\n");
}

TEST(Collada, AClipDrivesItsOwnShapeAndNoOther) {
  const Scene scene = MustRead(Collada()).scene;
  ASSERT_EQ(scene.meshes.size(), 1);
  EXPECT_EQ(scene.nodes[Instances(scene).at(0)].name, "my head");
  EXPECT_THAT(scene.meshes[0].morph_names, ElementsAre("the smile", "the frown"));
  EXPECT_THAT(Corner(scene, 0), IsAt(-0.5, 0, 0));
  EXPECT_THAT(Corner(scene, 0, 1), IsAt(-0.5, 1, 0));
  EXPECT_THAT(Corner(scene, 2), IsAt(0.5, 0, -1));  // Sheared.
}

TEST(Collada, RefusalsGiveTheLine) {
  const std::string whole = Collada();
  EXPECT_THAT(RefusalOf(Replaced(whole, "</asset>", "</assets>")), HasSubstr("fault at line 2"));
  for (size_t size = 30; size + 2 < whole.size(); size += 11) {
    ASSERT_THAT(RefusalOf(whole.substr(0, size)), HasSubstr("is truncated")) << size;
  }
  EXPECT_THAT(RefusalOf(Replaced(whole, "</node>", "<instance_node url='#n'/></node>")), HasSubstr("contains itself"));
}

std::string Zipped(const std::map<std::string, std::string>& files) {
  const Scratch scratch;
  zip_t* const archive = zip_open((scratch / "zip").c_str(), ZIP_CREATE, nullptr);
  for (const auto& [name, bytes] : files) {
    zip_file_add(archive, name.c_str(), zip_source_buffer(archive, bytes.data(), bytes.size(), 0), 0);
  }
  zip_close(archive);
  return scratch.Read("zip");
}

TEST(ThreeMf, KeepsUnitsNamesInstancesAndTheColourOfEachTriangle) {
  const std::string part = R"(<model><resources>
<basematerials id="1"><base name="red" displaycolor="#FF0000"/><base name="glass" displaycolor="#FFFFFF33"/></basematerials>
<m:colorgroup id="2"><m:color color="#000000"/><m:color color="#00FF00"/></m:colorgroup>
<object id="3" name="fin" pid="1" pindex="0"><mesh>
<vertices><vertex x="0" y="0" z="10"/><vertex x="1" y="0" z="0"/><vertex x="0" y="1" z="0"/></vertices>
<triangles><triangle v1="0" v2="1" v3="2"/><triangle v1="0" v2="2" v3="1" p1="1"/>
<triangle v1="1" v2="0" v3="2" pid="2" p1="0" p2="1" p3="0"/></triangles></mesh></object></resources></model>)";
  const std::string main = R"(<model unit="inch"><resources><object id="1" name="pair"><components>
<component p:path="/3D/fin.model" objectid="3"/><component p:path="/3D/fin.model" objectid="3"/>
</components></object></resources><build><item objectid="1" transform="1 0 0 0 1 0 0 0 1 0 100 0"/></build></model>)";
  const std::string bytes = Zipped({{"3D/3dmodel.model", main}, {"3D/fin.model", part}});
  const Scene scene = MustRead(bytes).scene;
  EXPECT_EQ(Instances(scene).size(), 2);
  ASSERT_EQ(scene.meshes.size(), 1);
  EXPECT_EQ(scene.meshes[0].name, "fin");
  EXPECT_THAT(Corner(scene, 0), IsAt(0, 0.254, -2.54));
  const std::vector<Primitive>& primitives = scene.meshes[0].primitives;
  ASSERT_EQ(primitives.size(), 3);
  EXPECT_THAT(scene.materials.at(primitives[0].material).base_colour, ElementsAre(1, 0, 0, 1));
  EXPECT_THAT(scene.materials.at(primitives[1].material).base_colour, ElementsAre(1, 1, 1, 0.2));
  EXPECT_THAT(primitives[2].corner_attributes.at(0).values, ElementsAre(0, 0, 0, 1, 0, 1, 0, 1, 0, 0, 0, 1));

  EXPECT_THAT(RefusalOf(bytes.substr(0, bytes.size() - 30)), HasSubstr("is truncated"));
  EXPECT_THAT(RefusalOf(Zipped({{"3D/3dmodel.model", main}})), HasSubstr("'/3D/fin.model': it is missing"));
  EXPECT_THAT(RefusalOf(Zipped({{"3D/3dmodel.model", main}, {"3D/fin.model", Replaced(part, "v1=\"1\"", "v1=\"3\"")}})),
              HasSubstr("triangle 2 of object '3'"));
  EXPECT_THAT(RefusalOf(Zipped({{"chair.txt", "oak"}})), HasSubstr("Unpack it first"));
  EXPECT_THAT(Corner(MustRead(Zipped({{"in/head.dae", Collada()}})).scene, 0), IsAt(-0.5, 0, 0));
}

TEST(LongTail, AnMd5MeshAsksForTheClipBesideIt) {
  const std::string mesh = R"(MD5Version 10
commandline ""
numJoints 1
numMeshes 1

joints {
 "root" -1 ( 0 0 0 ) ( 0 0 0 )
}
mesh {
 shader "hide.tga"
 numverts 3
 vert 0 ( 0 0 ) 0 1
 vert 1 ( 1 0 ) 1 1
 vert 2 ( 0 1 ) 2 1
 numtris 1
 tri 0 0 1 2
 numweights 3
 weight 0 0 1 ( 0 0 0 )
 weight 1 0 1 ( 1 0 0 )
 weight 2 0 1 ( 0 1 0 )
}
)";
  ModelFiles files{.bytes = mesh};
  EXPECT_THAT(ScanReferences(files), ElementsAre("hide.tga", std::string(kSourceStem) + ".md5anim"));
  files.referenced["vix-source.md5anim"] = R"(MD5Version 10
commandline ""
numFrames 2
numJoints 1
frameRate 24
numAnimatedComponents 1

hierarchy {
 "root" -1 4 0
}
baseframe {
 ( 0 0 0 ) ( 0 0 0 )
}
frame 0 {
 0
}
frame 1 {
 8
}
)";
  const LoadedModel model = MustRead(files);
  EXPECT_THAT(model.warnings, Contains(HasSubstr("hide.tga")));
  EXPECT_THAT(Corner(model.scene, 0, 1.0 / 48) - Corner(model.scene, 0), IsAt(0, 4, 0));
}

TEST(Bvh, IsASkeletonWithAClip) {
  Scene scene = MustRead(R"(HIERARCHY
ROOT hips
{
  OFFSET 0 0 0
  CHANNELS 6 Xposition Yposition Zposition Zrotation Xrotation Yrotation
  End Site
  {
    OFFSET 1 0 0
  }
}
MOTION
Frames: 2
Frame Time: 0.5
0 0 0 0 0 0
0 3 0 90 0 0
)")
                    .scene;
  ASSERT_EQ(scene.nodes.size(), 2);
  Pose(scene, Clip(scene.clips.at(0)), 0.5);
  EXPECT_THAT(WorldTransforms(scene)[1].origin, IsAt(0, 4, 0));
}

TEST(OtherFormats, AreCalledTruncatedWhereAssimpWouldKeepWhatItFound) {
  const std::string off = "OFF\n# A square\n4 2 0\n0 0 0\n1 0 0\n1 1 0\n0 1 0\n3 0 1 2\n";
  const std::string smd =
      "version 1\nnodes\n0 \"root\" -1\nend\nskeleton\ntime 0\n0 0 0 0 0 0 0\nend\ntriangles\nskin\n"
      "0 0 0 0 0 0 1 0 0\n0 1 0 0 0 0 1 0 0\n0 0 1 0 0 0 1 0 0\n";
  const std::string dxf =
      "999\nby hand\n0\nSECTION\n2\nENTITIES\n0\n3DFACE\n10\n0\n20\n0\n30\n0\n11\n1\n21\n0\n31\n0\n"
      "12\n1\n22\n1\n32\n0\n13\n0\n23\n1\n33\n0\n";
  for (const auto& [start, end] : {std::pair(off, "3 0 2 3\n"), {smd, "end\n"}, {dxf, "0\nENDSEC\n0\nEOF\n"}}) {
    EXPECT_THAT(RefusalOf(start), testing::ContainsRegex("is truncated: .*ends at line")) << start;
    EXPECT_EQ(RefusalOf(start + end), "accepted") << start;
  }
  EXPECT_THAT(RefusalOf("ISO-10303-21;\nHEADER;\n"), HasSubstr("is truncated"));
}

}  // namespace
}  // namespace vix
