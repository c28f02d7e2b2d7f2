// The inline assembly of avr-libc's headers that compute, or that read and write other memories.

#include <avr/boot.h>
#include <avr/eeprom.h>
#include <avr/interrupt.h>
#include <avr/pgmspace.h>
#include <util/crc16.h>
#include <util/parity.h>

#include "../../programs/observe.h"

const uint8_t kBytes[] PROGMEM = {0x81, 2, 3, 0xF4, 5, 6, 7, 0x48, 9};
const float kReal PROGMEM = -2.75f;
const char kName[] PROGMEM = "in program memory";
const char* const kNames[] PROGMEM = {kName, kName + 3};

OPAQUE void ReadProgramMemory(const uint8_t* bytes) {
  for (uint8_t i = 0; i < 5; ++i) {
    Observe(pgm_read_byte(bytes + i));
    Observe(pgm_read_word(bytes + i));
    Observe(pgm_read_dword(bytes + i) + pgm_read_byte(bytes + i));
    Observe(pgm_read_byte_far((uint16_t)bytes + i));
    Observe(pgm_read_dword_far(pgm_get_far_address(kBytes) + i));
  }
  OBSERVE_REAL(pgm_read_float(&kReal));
  Report("pgmspace.h");
  puts_P(pgm_read_ptr(&kNames[HIDE(1)]));
  printf_P(PSTR("%S has %u letters\n"), kName, strlen_P(kName));
}

OPAQUE void Checksums(const uint8_t* bytes, uint8_t size) {
  uint16_t plain = 0xFFFF, xmodem = 0, ccitt = 0xFFFF, parities = 0;
  uint8_t ibutton = 0, small = 0;
  while (size--) {
    const uint8_t byte = *bytes++;
    plain = _crc16_update(plain, byte);
    xmodem = _crc_xmodem_update(xmodem, byte);
    ccitt = _crc_ccitt_update(ccitt, byte);
    ibutton = _crc_ibutton_update(ibutton, byte);
    small = _crc8_ccitt_update(small, byte);
    parities = parities << 1 | parity_even_bit(byte);
  }
  printf("crc16.h %x %x %x %x %x\nparity.h %x\n", plain, xmodem, ccitt, ibutton, small, parities);
}

uint8_t saved_byte EEMEM = 0x42;
uint32_t saved_words[2] EEMEM = {0x11223344, 0x55667788};

OPAQUE void UseEeprom(uint32_t value) {
  eeprom_busy_wait();
  eeprom_update_dword(&saved_words[1], eeprom_read_dword(&saved_words[0]) + value);
  eeprom_write_byte(&saved_byte, eeprom_read_byte(&saved_byte) + 1);
  uint32_t words[2];
  eeprom_read_block(words, saved_words, sizeof words);
  printf("eeprom.h %x %lx %lx\n", eeprom_read_byte(&saved_byte), words[0], words[1]);
}

OPAQUE void WritePage(uint32_t page, uint16_t word) {
  cli();
  boot_page_erase_safe(page);
  boot_spm_busy_wait();
  for (uint16_t i = 0; i < SPM_PAGESIZE; i += 2) boot_page_fill(page + i, word += 0x123);
  boot_page_write(page);
  boot_spm_busy_wait();
  boot_rww_enable();
  sei();
  printf("boot.h %lx\n", pgm_read_dword_far(page + SPM_PAGESIZE - 4));
}

int main(void) {
  ReadProgramMemory(kBytes);
  Checksums((const uint8_t*)"123456789\xFF\x80", 11);
  UseEeprom(0x0F0F0F0F);
  WritePage(FLASHEND + 1 - SPM_PAGESIZE, 0xABCD);
  return 0;
}
