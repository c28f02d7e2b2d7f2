// Loads a Wavefront model of a terrain with its materials, and cuts its polygons into triangles.
// The library works with the standard containers and streams, so it needs an operating system.

#define TINYOBJLOADER_IMPLEMENTATION
#include <tiny_obj_loader.h>

#include <string>
#include <vector>

#include "driver.h"

namespace {

constexpr int kSide = 31;
constexpr int kMaterials = 12;

template <typename... Values>
void Append(std::string& text, const char* format, Values... values) {
  char line[200];
  snprintf(line, sizeof line, format, values...);
  text += line;
}

double Fraction(uint32_t* random) { return NextRandom(random) % 10000 / 10000.0; }

std::string Materials(uint32_t* random) {
  std::string text;
  for (int i = 0; i < kMaterials; ++i) {
    const double shade = Fraction(random);
    Append(text, "newmtl ground%d\nKd %.4f %.4f 0.25\nNs %e\n", i, shade, 1 - shade, shade * 900);
    Append(text, "map_Kd -s 2 2 1 -clamp on soil%d.png\nillum %d\nwetness %d\n\n", i, i % 3, i);
  }
  return text;
}

std::string Terrain(uint32_t* random) {
  std::string text = "# terrain\nmtllib ground.mtl\n";
  for (int i = 0; i < kSide * kSide; ++i) {
    const double height = Fraction(random);
    Append(text, "v %d.5 %d.25 %.5f\n", i % kSide, i / kSide, height);
    Append(text, "vn %.3f %.3e 1\nvt %.4f 0.5\n", height - 0.5, -height, height);
  }
  for (int row = 0; row + 1 < kSide; ++row) {
    Append(text, "g strip%d\nusemtl ground%d\ns %d\n", row, row % kMaterials, row % 2);
    for (int corner = row * kSide + 1; corner + 2 <= (row + 1) * kSide; corner += 3) {
      const int above = corner + kSide;
      Append(text, "f %d/%d/%d %d/1/2 %d/3/4 %d/5/6\n", corner, corner, corner, corner + 1,
             above + 1, above);
      Append(text, "f %d %d %d %d %d %d\n", corner + 1, corner + 2, corner + 3, above + 3,
             above + 2, above + 1);
    }
    Append(text, "l %d %d -1\n", row + 1, row + 2);
  }
  return text;
}

template <typename Element>
uint32_t MixVector(uint32_t checksum, const std::vector<Element>& elements) {
  return MixBytes(checksum, elements.data(), elements.size() * sizeof(Element));
}

}  // namespace

int main(int argc, char** argv) {
  uint32_t random = 1;
  const std::string library = Materials(&random);
  const std::string terrain = Terrain(&random);

  uint32_t vertices = 0, faces = 0, materials = 0;
  for (int round = Scale(argc, argv); round > 0; --round) {
    tinyobj::ObjReaderConfig config;
    config.triangulate = round % 4 != 0;
    tinyobj::ObjReader reader;
    Require(reader.ParseFromString(terrain, library, config), "parsing");
    Require(reader.GetShapes().size() == kSide - 1, "finding every strip");
    Require(reader.GetMaterials().size() == kMaterials, "finding every material");

    const tinyobj::attrib_t& points = reader.GetAttrib();
    vertices = MixVector(MixVector(vertices, points.vertices), points.normals);
    for (const tinyobj::shape_t& shape : reader.GetShapes()) {
      faces = MixVector(MixVector(faces, shape.mesh.indices), shape.mesh.material_ids);
      faces = MixVector(faces, shape.lines.indices);
    }
    for (const tinyobj::material_t& material : reader.GetMaterials()) {
      const std::string names = material.diffuse_texname + material.unknown_parameter.at("wetness");
      materials = MixBytes(materials, material.diffuse, sizeof material.diffuse);
      materials = MixBytes(materials, names.data(), names.size());
    }
  }
  Report("vertices", vertices);
  Report("faces", faces);
  Report("materials", materials);
  return 0;
}
