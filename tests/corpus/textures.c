// Makes a texture with stb_perlin, scales it with stb_image_resize, and compresses it with stb_dxt.

#include <string.h>

#include "driver.h"

#define STB_PERLIN_IMPLEMENTATION
#include <stb/stb_perlin.h>
#define STB_IMAGE_RESIZE_IMPLEMENTATION
#include <stb/stb_image_resize.h>
#define STB_DXT_IMPLEMENTATION
#include <stb/stb_dxt.h>

enum { kSide = 48, kLarge = 128, kSmall = 64, kChannels = 4, kBlock = 4 };

static unsigned char noise[kSide][kSide][kChannels];
static unsigned char large[kLarge][kLarge][kChannels];
static unsigned char small[kSmall][kSmall][kChannels];

static void Paint(int seed) {
  for (int y = 0; y < kSide; ++y) {
    for (int x = 0; x < kSide; ++x) {
      for (int channel = 0; channel < kChannels; ++channel) {
        const float height =
            stb_perlin_noise3_seed((float)x / 9, (float)y / 7, (float)channel / 3, 0, 0, 0, seed);
        noise[y][x][channel] = (unsigned char)(128 + 100 * height);
      }
    }
  }
}

static uint32_t Compress(uint32_t checksum) {
  for (int y = 0; y < kSmall; y += kBlock) {
    for (int x = 0; x < kSmall; x += kBlock) {
      unsigned char block[kBlock][kBlock][kChannels];
      unsigned char compressed[16];
      for (int row = 0; row < kBlock; ++row)
        memcpy(block[row], small[y + row][x], sizeof block[row]);
      stb_compress_dxt_block(compressed, &block[0][0][0], 1, STB_DXT_HIGHQUAL);
      checksum = MixBytes(checksum, compressed, sizeof compressed);
    }
  }
  return checksum;
}

int main(int argc, char** argv) {
  uint32_t checksum = 0;
  for (int round = Scale(argc, argv); round > 0; --round) {
    Paint(round & 255);
    Require(stbir_resize_uint8(&noise[0][0][0], kSide, kSide, 0, &large[0][0][0], kLarge, kLarge, 0,
                               kChannels),
            "enlarging");
    Require(stbir_resize_uint8_srgb(&large[0][0][0], kLarge, kLarge, 0, &small[0][0][0], kSmall,
                                    kSmall, 0, kChannels, 3, 0),
            "shrinking");
    checksum = Compress(checksum);
  }
  Report("textures", checksum);
  return 0;
}
