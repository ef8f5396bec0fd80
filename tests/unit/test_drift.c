/* A simulated sound card, whose clock and reports are as wrong as each test asks. */
#include "unit.h"

#include <math.h>
#include <stdlib.h>

#include "audio/drift_reader.h"
#include "base/array.h"
#include "base/random.h"

#define MS (SAMPLE_RATE / 1000.0)
#define BLOCKS_PER_SECOND (SAMPLE_RATE / BLOCK_SAMPLES)

struct card {
    double ppm, jitter_ms;
    double due; /* the position of the player's clock when the next block is heard */
    struct random random;
    struct drift drift;

    int jumps;
    double error_ms, worst_error_ms, worst_pitch_ppm;
};

static struct drift_block play_block(struct card *card)
{
    const int64_t jitter = (int64_t)(card->jitter_ms * MS);
    const struct drift_block block = drift_next_block(
        &card->drift, (int64_t)card->due + random_between(&card->random, -jitter, jitter));
    card->jumps += block.jumps;
    card->error_ms = fabs(card->due - (double)block.position) / MS;
    card->worst_error_ms = fmax(card->worst_error_ms, card->error_ms);
    const double pitch = (double)block.step / WHOLE_STEP * (1 + card->ppm / 1e6);
    card->worst_pitch_ppm = fmax(card->worst_pitch_ppm, fabs(pitch - 1) * 1e6);
    card->due += BLOCK_SAMPLES / (1 + card->ppm / 1e6);
    return block;
}

static void play_seconds(struct card *card, int seconds)
{
    for (int i = 0; i < seconds * BLOCKS_PER_SECOND; i++)
        play_block(card);
}

TEST(a_card_up_to_500_ppm_off_stays_in_step_for_hours_with_no_jump)
{
    static const double ppms[] = {-500, -40, 0, 40, 500};
    for (size_t i = 0; i < COUNT_OF(ppms); i++) {
        struct card card = {.ppm = ppms[i], .jitter_ms = 10, .due = 1e12, .random = {i}};
        play_seconds(&card, 30);
        assert_true(card.worst_error_ms < 11); /* it starts from a single reading */
        card.worst_error_ms = card.worst_pitch_ppm = 0;
        play_seconds(&card, 3 * 3600);
        assert_int_equal(card.jumps, 1);
        assert_true(card.worst_error_ms < 5);
        assert_true(card.worst_pitch_ppm < 600); /* a hundredth of a semitone */
    }
}

TEST(a_refresh_that_the_clock_loses_is_made_up_with_no_jump)
{
    struct card card = {.jitter_ms = 1};
    play_seconds(&card, 1);
    card.due -= 20 * MS;
    play_seconds(&card, 25);
    assert_int_equal(card.jumps, 1);
    assert_true(card.error_ms < 2 && card.worst_pitch_ppm <= 2000);
}

TEST(a_large_error_causes_a_jump_only_if_it_lasts)
{
    static const double errors_ms[] = {-1e12, -30, 30, 1e12};
    for (size_t i = 0; i < COUNT_OF(errors_ms); i++) {
        struct card card = {0};
        play_seconds(&card, 1);
        card.due += errors_ms[i] * MS;
        play_block(&card);
        card.due -= errors_ms[i] * MS;
        play_seconds(&card, 1);
        assert_true(card.jumps == 1 && card.error_ms == 0);

        card.due += errors_ms[i] * MS;
        for (int block = 0; block < 4; block++)
            play_block(&card);
        assert_true(card.jumps == 2 && card.error_ms == 0);
    }
}

/* 1 kHz on the left and 440 Hz on the right, at full scale. */
static double tone(double position, double hertz)
{
    return INT16_MAX * sin(2 * M_PI * hertz * position / SAMPLE_RATE);
}

static void mix_tones(void *context, int64_t position, struct stereo_sample *samples, size_t count)
{
    int64_t *next = context;
    assert_int_equal(position, *next);
    for (size_t i = 0; i < count; i++, ++*next)
        samples[i] = (struct stereo_sample){(int16_t)lround(tone((double)*next, 1000)),
                                            (int16_t)lround(tone((double)*next, 440))};
}

/* How far the output is from the true tones at most, over 5 s. */
static double worst_distortion(struct card *card, double shift_ms)
{
    int64_t next = 0;
    struct drift_reader reader = {.mix = mix_tones, .context = &next};
    double worst = 0;
    for (int count = 0; count < 5 * BLOCKS_PER_SECOND; count++) {
        struct stereo_sample out[BLOCK_SAMPLES];
        const struct drift_block block = play_block(card);
        card->due += count == 0 ? shift_ms * MS : 0;
        drift_reader_read(&reader, &block, out);
        for (int i = 0; i < BLOCK_SAMPLES; i++) {
            const double position =
                (double)block.position + (double)(block.fraction + i * block.step) / WHOLE_STEP;
            worst = fmax(worst, fabs(out[i].left - tone(position, 1000)));
            worst = fmax(worst, fabs(out[i].right - tone(position, 440)));
        }
    }
    return worst;
}

TEST(a_card_that_keeps_time_gets_the_mix_unchanged)
{
    assert_true(worst_distortion(&(struct card){0}, 0) <= 0.5);
}

TEST(the_fastest_correction_reads_each_sample_once_and_makes_no_click)
{
    for (int shift_ms = -20; shift_ms <= 20; shift_ms += 40) {
        struct card card = {0};
        assert_true(worst_distortion(&card, shift_ms) < 4); /* 78 dB below the tone */
        assert_true(card.worst_pitch_ppm > 1999);
    }
}

static void mix_square(void *context, int64_t position, struct stereo_sample *samples, size_t count)
{
    (void)context;
    for (size_t i = 0; i < count; i++)
        samples[i].left = samples[i].right = (position + i) / 8 % 2 ? INT16_MIN : INT16_MAX;
}

TEST(interpolation_saturates_beside_an_edge)
{
    struct drift_reader reader = {.mix = mix_square};
    struct stereo_sample out[BLOCK_SAMPLES];
    drift_reader_read(&reader, &(struct drift_block){0, WHOLE_STEP / 2, WHOLE_STEP, true}, out);
    assert_int_equal(out[6].left, INT16_MAX);
    assert_int_equal(out[8].right, INT16_MIN);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_card_up_to_500_ppm_off_stays_in_step_for_hours_with_no_jump),
        cmocka_unit_test(a_refresh_that_the_clock_loses_is_made_up_with_no_jump),
        cmocka_unit_test(a_large_error_causes_a_jump_only_if_it_lasts),
        cmocka_unit_test(a_card_that_keeps_time_gets_the_mix_unchanged),
        cmocka_unit_test(the_fastest_correction_reads_each_sample_once_and_makes_no_click),
        cmocka_unit_test(interpolation_saturates_beside_an_edge),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
