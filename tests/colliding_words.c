/* Prints distinct words that xxHash, with its default secret, gives one hash. It multiplies the first two
 * groups of 8 bytes, each changed by the secret, so a first group that equals the secret wipes the second
 * out. */
#include <stdio.h>
#include <string.h>
#define XXH_INLINE_ALL
#include <xxhash.h>

int main(void) {
    for (unsigned number = 0; number < 1000000; number++) {
        char word[33];
        memcpy(word, XXH3_kSecret, 8);
        sprintf(word + 8, "%08u%016u", number, 0U);
        fwrite(word, 1, 32, stdout);
        putchar('\n');
    }
    return 0;
}
