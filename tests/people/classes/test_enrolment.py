from battle.common.names import MAX_NAME_LENGTH
from battle.people.classes.class_list import Hints, read_class_list
from battle.people.classes.enrolment import plan_enrolment
from tests.people.classes.exports import CANVAS, MOODLE_GRADES, NAMES


def plan(text, earlier=None):
    known = [place.student for place in earlier.places] if earlier else []
    return plan_enrolment(read_class_list(text.encode(), Hints()).students, known)


def names(enrolment):
    return [place.student.name for place in enrolment.places]


def were(first, second):
    """For each row of the second file, the name that it had after the first."""
    return [place.before and place.before.name for place in plan(second, plan(first)).places]


def test_loading_again_changes_nothing():
    first = plan(f'{CANVAS}"Lee, Sam",4104,00734,slee2,Lab B')
    assert names(first) == [*NAMES, "Sam Lee (2)"]
    assert len({place.code for place in first.places}) == 4
    again = plan(f'{CANVAS}"Lee, Sam",4104,00734,slee2,Lab B', first)
    assert [place.student for place in again.places] == [place.student for place in first.places]
    assert ({place.code for place in again.places}, again.shut_out) == ({None}, [])


def test_names_are_distinct_and_fit():
    long = "Maria Fernanda de los Angeles Rodriguez Villanueva"
    rows = [long, long, "x" * 40, "x" * 41, "sam lee", "Sam Lee", "Sam Lee (2)", "Hard Bot"]
    given = names(plan("\n".join(["Name", *rows, "Removed player"])))
    assert given == [
        "Maria F. de l. A. R. Villanueva",
        "Maria F. de l. A. Villanueva (2)",
        "x" * 32,
        "x" * 28 + " (2)",
        "sam lee",
        "Sam Lee (2)",
        "Sam Lee (2) (2)",
        "Hard Bot (2)",
        "Removed player (2)",
    ]
    assert max(map(len, given)) == MAX_NAME_LENGTH


def test_a_changed_name_is_followed_by_its_id():
    again = plan("Name,ID\nAlex Ray,4101", plan("Name,ID\nAnn Lee,04101"))
    assert (names(again), again.places[0].before.name) == (["Alex Ray"], "Ann Lee")


def test_namesakes_keep_their_own_places_in_any_order():
    swapped = ["Sam Lee (2)", "Sam Lee"]
    assert were("Name,ID\nSam Lee,1\nSam Lee,2", "Name,ID\nSam Lee,2\nSam Lee,1") == swapped
    assert were("Name,Group\nSam Lee,A\nSam Lee,B", "Name,Group\nSam Lee,B\nSam Lee,A") == swapped
    assert were("Sam Lee\nSam Lee", "Name\nSam Lee (2)\nSam Lee") == swapped


def test_a_namesake_with_another_id_gets_nobodys_code():
    again = plan("Name,ID\nSam Lee,4102", plan("Name,ID\nSam Lee,4101"))
    assert (names(again), [each.name for each in again.shut_out]) == (["Sam Lee (2)"], ["Sam Lee"])


def test_ids_that_only_number_the_rows_pass_no_code_on():
    first = "ID,Name\n1,Bob Ray\n2,Cy Young"
    assert were(first, "ID,Name\n1,Ann Lee\n2,Bob Ray\n3,Cy Young") == [None, "Bob Ray", "Cy Young"]
    assert were(first, "ID,Name\n1,Robert Ray\n2,Di Fox") == ["Bob Ray", None]
    assert were("ID,Name\n0,Bob Ray", "ID,Name\n0,Ann Lee") == [None]


def test_a_list_from_another_source_finds_the_same_students():
    assert were(CANVAS, MOODLE_GRADES) == NAMES
    assert were("Lee, Sam", "SAM LEE") == ["Lee, Sam"]


def test_a_name_that_the_operator_gave_is_kept():
    first = plan("Ann Lee")
    known = [first.places[0].student._replace(name="Annie")]
    listed = read_class_list(b"Ann Lee", Hints()).students
    assert names(plan_enrolment(listed, known)) == ["Annie"]
