"""The shipped quiz. tests/vm/test_devices.py plays it on a touch screen, under `ctl watch`."""

import pytest

from qr_reader import decode
from scene_copy import SceneCopy, assert_same

ENGLISH, GERMAN, AGAIN = "tap 330, 636", "tap 790, 636", "tap 600, 846"
ANSWERS = {"1": "tap 390, 850", "2": "tap 960, 850", "3": "tap 1530, 850"}
FIRST_QUESTION = {"progress": "Question 1 of 5", "question": "Which ocean is the largest?",
                  "answer1": "The Atlantic", "answer2": "The Pacific",
                  "answer3": "The Indian Ocean", "points": "Score: 0", "verdict": ""}


@pytest.fixture
def quiz(studio):
    return SceneCopy(studio, "quiz", "320x180")


def game(language, answers, start=0):
    """One tap every 3 s. An answer shows for 2.5 s, so each further question has run for 0.5 s."""
    taps = language, *(ANSWERS[answer] for answer in answers)
    return [f"{start + 3 * index}s {tap}" for index, tap in enumerate(taps)]


def start_page(quiz):
    return quiz.expected({"title": "How well do you know our planet?",
                          "second-title": "Wie gut kennst du unseren Planeten?",
                          "first-language": "English", "second-language": "Deutsch"}, ["start"])


def question_page(quiz, elapsed, texts, marks=()):
    return quiz.expected(texts, ["quiz", *marks], elapsed, ["0s start countdown"])


def test_it_starts_in_both_languages(quiz):
    assert_same(quiz.frame("0s"), start_page(quiz))


@pytest.mark.parametrize("answer, texts, marks", [
    ("2", {"verdict": "✓ Correct!", "points": "Score: 1"}, ["right2"]),
    ("3", {"verdict": "× Sorry, that is wrong"}, ["right2", "wrong3"]),
])
def test_an_answer_is_marked_and_stops_the_countdown(quiz, answer, texts, marks):
    assert_same(quiz.frame("5s", *game(ENGLISH, answer)),
                question_page(quiz, "3s", {**FIRST_QUESTION, **texts}, marks))


def test_the_second_language_has_its_own_questions_and_words(quiz):
    texts = {"progress": "Frage 2 von 5", "question": "Wie viele Herzen hat ein Oktopus?",
             "answer1": "Eins", "answer2": "Zwei", "answer3": "Drei", "points": "Punkte: 1",
             "verdict": "× Leider falsch"}
    assert_same(quiz.frame("7s", *game(GERMAN, "21")),
                question_page(quiz, "0.5s", texts, ["right3", "wrong1"]))


def test_the_bar_runs_out_in_15_s_and_then_a_tap_is_too_late(quiz):
    entries = f"0s {ENGLISH}", f"15.5s {ANSWERS['2']}"
    bar = quiz.frame("5s", entries[0])[26]
    assert (bar[:, 1] > 200).sum() == pytest.approx(280 * 2 / 3, abs=1)
    texts = {**FIRST_QUESTION, "verdict": "Time is up"}
    assert_same(quiz.frame("16s", *entries), question_page(quiz, "15s", texts, ["right2"]))
    assert quiz.emitted("33s", *entries) == ["answer en 1 timeout", "answer en 2 timeout"]


@pytest.mark.parametrize("gap", [0, 0.2])
def test_double_taps_count_once_and_the_next_game_starts_from_0(quiz, gap):
    taps = [*game(ENGLISH, "23133"), f"18s {AGAIN}", *game(GERMAN, "13123", start=19)]
    doubled = [f"{int(time) + delay}s {tap}" for time, tap in (tap.split("s ") for tap in taps)
               for delay in (0, gap)]
    assert quiz.emitted("37s", *doubled) == [
        "answer en 1 right", "answer en 2 right", "answer en 3 right", "answer en 4 wrong",
        "answer en 5 right", "result en 4/5",
        "answer de 1 wrong", "answer de 2 right", "answer de 3 right", "answer de 4 right",
        "answer de 5 right", "result de 4/5"]


def test_a_wrong_answer_cannot_be_corrected(quiz):
    entries = *game(ENGLISH, "1"), f"4s {ANSWERS['2']}"
    assert quiz.emitted("5s", *entries) == ["answer en 1 wrong"]


def test_the_end_page_shows_the_score_and_a_qr_code_that_holds_it(quiz):
    quiz.size = "640x360"
    end = quiz.frame("18s", *game(GERMAN, "23111"))
    link = "https://example.org/quiz?lang=de&score=3"
    assert decode(quiz.studio, end) == link
    assert_same(end, quiz.expected({"thanks": "Danke fürs Mitspielen!", "total": "3/5",
                                    "caption": "Fragen richtig beantwortet",
                                    "scan": "Scannen und mehr erfahren",
                                    "again": "Noch einmal spielen", "link": link}, ["end"]))


@pytest.mark.parametrize("answers", ["2", "23123"])
def test_it_returns_to_the_start_when_left_alone(quiz, answers):
    assert_same(quiz.frame("58s", *game(ENGLISH, answers)), start_page(quiz))


def test_a_game_that_was_left_sends_no_result(quiz):
    assert quiz.emitted("5min", *game(ENGLISH, "2")) == [
        "answer en 1 right", "answer en 2 timeout", "answer en 3 timeout"]


def test_the_end_page_stays_for_40_s_also_after_timeouts(quiz):
    end = quiz.frame("86s", *game(ENGLISH, "231"))  # The last touch is at 9 s, the end at 46.5 s.
    assert_same(end, quiz.expected({"total": "3/5", "link": "https://example.org/quiz?lang=en"
                                    "&score=3"}, ["end"]))


def test_a_reload_in_the_middle_of_a_game_shows_the_start(quiz):
    assert_same(quiz.frame("5s", *game(ENGLISH, "2"), "4s reload"), start_page(quiz))


def test_questions_of_ones_own_may_come_from_a_spreadsheet(quiz):
    quiz.studio.write("\ufeffRIGHT;question EN;answer 1 en;answer 2 en;answer 3 en\r\n"
                      '1;"Half of 3; in decimals?";1,5;{score};007\r\n;;;;\r\n',
                      quiz.folder / "questions.csv")
    texts = {"progress": "Question 1 of 1", "question": "Half of 3; in decimals?",
             "answer1": "1,5", "answer2": "{{score}", "answer3": "007"}
    assert_same(quiz.frame("1s", f"0s {ENGLISH}"), question_page(quiz, "1s", texts))
    assert quiz.emitted("6s", *game(ENGLISH, "1")) == ["answer en 1 right", "result en 1/1"]


def test_an_empty_answer_cannot_be_touched_and_a_letter_may_name_the_right_one(quiz):
    quiz.studio.write("Right,Question en,Answer 1 en,Answer 2 en,Answer 3 en\n"
                      "B,Is ice hot?,Yes,No,\na,What is 1 - 1?,0,1,2\n",
                      quiz.folder / "questions.csv")
    assert quiz.emitted("12s", *game(ENGLISH, "321")) == [
        "answer en 1 right", "answer en 2 right", "result en 2/2"]
