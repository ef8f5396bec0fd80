/* CSV and JSON as people save them, and the steps of a path into them. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/array.h"
#include "base/unicode.h"
#include "data/data_file.h"
#include "temp_folder.h"
#include "unit.h"

static struct error error;

static struct data_tree *parse_within(const char *name, const char *text, size_t size,
                                      uint64_t limit_bytes)
{
    struct budget budget = {.limit_bytes = limit_bytes};
    struct data_tree *tree =
        data_file_parse(name, (struct bytes){(const uint8_t *)text, size}, 0, &budget, &error);
    assert_int_equal(budget.used_bytes, 0);
    return tree;
}

static struct data_tree *parse(const char *name, const char *text)
{
    return parse_within(name, text, strlen(text), 1 << 20);
}

static void print_node(const struct data_node *node, FILE *out)
{
    fputs(node->kind == DATA_LIST ? "[" : node->kind == DATA_RECORD ? "(" : node->text, out);
    for (uint32_t i = 0; i < node->count; i++) {
        fputs(i > 0 ? "|" : "", out);
        if (node->kind == DATA_RECORD && node->children[i].key)
            fprintf(out, "%s=", node->children[i].key);
        print_node(&node->children[i], out);
    }
    fputs(node->kind == DATA_LIST ? "]" : node->kind == DATA_RECORD ? ")" : "", out);
}

/* A list is written as [a|b], and a record as (key=a|key=b). */
static void assert_reads(const char *name, const char *text, const char *expected)
{
    struct data_tree *tree = parse(name, text);
    if (!tree) {
        fail_msg("%s\n%s", text, error.message);
        return;
    }
    char printed[1000] = "";
    FILE *out = fmemopen(printed, sizeof printed, "w");
    print_node(&tree->root, out);
    fclose(out);
    data_tree_unref(tree);
    assert_string_equal(printed, expected);
}

static void assert_refused(const char *name, const char *text, const char *message)
{
    assert_null(parse(name, text));
    assert_int_equal(error.fault, FAULT_INPUT);
    if (!strstr(error.message, message))
        fail_msg("\"%s\" lacks \"%s\"", error.message, message);
}

TEST(every_way_to_save_a_table_gives_the_same_content)
{
    static const char *const files[] = {
        "name,price\nTea,\"2,50\"\nCake,3",
        "name;price\nTea;2,50\nCake;3\n",
        "name\tprice\nTea\t2,50\nCake\t3\n",
        "\xef\xbb\xbfname;price\r\nTea;2,50\r\nCake;3\r\n",
        "name;price\rTea;2,50\rCake;3\r",
        "\"name\";\"price\"\n\"Tea\";\"2,50\"\n\"Cake\";\"3\"\n",
        "\"name\" , \"price\"\n\"Tea\" , \"2,50\"\n\"Cake\" , \"3\"\n",
        "name, price\nTea, \"2,50\"\nCake, 3\n",
        "\n\nname;price\n\n;\nTea;2,50\n\" \"; \nCake;3\n;;\n\n",
        "name;price;;\nTea;2,50;;\nCake;3;;\n",
        "Menu\nname;price\nTea;2,50\nCake;3\n",
        "Menu\nname, price\nTea, \"2,50\"\nCake, 3\n",
        "Menu, Monday\nname;price\nTea;2,50\nCake;3\n",
        "Menu, Monday;\nSoup, tea, cake;\n;\nname;price\nTea;2,50\nCake;3\n",
        "Menu; Monday,\nname,price\nTea,\"2,50\"\nCake,3\n",
        "sep=|\r\nname|price\nTea|2,50\nCake|3\n",
        "\"sep=;\"\nname;price\nTea;2,50\nCake;3\n",
        "\" name\xc2\xa0\";\"price\n\"\nTea;2,50\nCake;3\n",
    };
    struct data_tree *first = parse("a.csv", files[0]);
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        assert_reads("a.csv", files[i], "[(name=Tea|price=2,50)|(name=Cake|price=3)]");
        struct data_tree *tree = parse("a.csv", files[i]);
        assert_int_equal(tree->hash, first->hash);
        data_tree_unref(tree);
    }
    data_tree_unref(first);
}

TEST(different_content_has_a_different_hash)
{
    static const char *const files[] = {
        "a,b\n1,2", "a,b\n1,3", "a,c\n1,2", "a,b\n1\n2", "a,b\n12",   "a,b\n,12", "a,b",
        "[]",       "{}",       "[[]]",     "[{}]",      "[null]",    "[[1],2]",  "[[1,2]]",
        "[1,[2]]",  "[1.0]",    "[1.00]",   "{\"a\":1}", "{\"b\":1}",
    };
    uint64_t hashes[COUNT_OF(files)];
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        struct data_tree *tree = parse("a", files[i]);
        hashes[i] = tree->hash;
        data_tree_unref(tree);
        for (size_t j = 0; j < i; j++)
            assert_int_not_equal(hashes[i], hashes[j]);
    }
}

TEST(a_file_of_one_column_keeps_its_commas)
{
    assert_reads("a.csv", "price\n2,50\n3,00\n", "[(price=2,50)|(price=3,00)]");
    assert_reads("a.csv", "news\nHello, all\nBye\n", "[(news=Hello, all)|(news=Bye)]");
    assert_reads("a.csv", "news\nHi\nYes; no, maybe\n", "[(news=Hi)|(news=Yes; no, maybe)]");
    assert_reads("a.csv", "news\n\"a,b\"\n\"c;d\"\n", "[(news=a,b)|(news=c;d)]");
    assert_reads("a.csv", "news\na\tb\nc\nd\n", "[(news=a\tb)|(news=c)|(news=d)]");
    assert_reads("a.csv", "news,\na,\nb,\n", "[(news=a)|(news=b)]");
    assert_reads("a.csv", "sep=;\nnews\na,b\nc,d\n", "[(news=a,b)|(news=c,d)]");
}

TEST(another_separator_inside_cells_does_not_split_them)
{
    assert_reads("a.csv", "id,tags\n1,a;b;c\n2,d;e\n", "[(id=1|tags=a;b;c)|(id=2|tags=d;e)]");
    assert_reads("a.csv", "a;b, c\n1,5;2,5\n", "[(a=1,5|b, c=2,5)]");
    assert_reads("a.csv", "2025,2026\n1,2\n", "[(2025=1|2026=2)]");
}

TEST(cells_are_kept_as_typed)
{
    assert_reads("a.csv", "a,b,c\n007,4.50,=1+1\n", "[(a=007|b=4.50|c==1+1)]");
    assert_reads("a.csv", "a,b\n\"one\r\ntwo\",\" \"\"x\"\" \"\n", "[(a=one\ntwo|b= \"x\" )]");
    assert_reads("a.csv", "a,b\n12\" pizza,9\nsay \"hi\",1",
                 "[(a=12\" pizza|b=9)|(a=say \"hi\"|b=1)]");
    assert_reads("a.csv", "[a],b\n{x},2\n", "[([a]={x}|b=2)]");
}

TEST(rows_may_be_shorter_or_longer_than_the_header)
{
    assert_reads("a.csv", "a,,c\n1\n,,3\n1,2,3,4\n", "[(a=1)|(a=||c=3)|(a=1|2|c=3|4)]");
    assert_reads("a.tsv", "a\tb\tc\n\t\t3\n", "[(a=|b=|c=3)]");
}

TEST(a_header_alone_is_a_list_of_no_rows)
{
    struct data_tree *tree = parse("a.csv", "Title\nName,\"Unit\n price\"\n");
    const struct data_node *header = data_node_header(&tree->root);
    assert_int_equal(tree->root.count, 0);
    assert_int_equal(header->count, 2);
    assert_string_equal(data_node_find(header, "unit price")->text, "Unit price");
    data_tree_unref(tree);
}

TEST(a_step_finds_an_index_a_first_cell_or_a_column_in_any_case)
{
    struct data_tree *tree = parse("a.csv", "id,GRÖSSE,Цена,a,A\n1,x,y,5,6\n007,z\nTea,t\n101,u");
    const struct data_node *root = &tree->root, *rows = root->children;
    assert_ptr_equal(data_node_find(root, "1"), &rows[1]);
    assert_ptr_equal(data_node_find(root, "007"), &rows[1]);
    assert_ptr_equal(data_node_find(root, "TEA"), &rows[2]);
    assert_ptr_equal(data_node_find(root, "101"), &rows[3]);
    assert_string_equal(data_node_find(rows, "grösse")->text, "x");
    assert_string_equal(data_node_find(rows, "цЕНА")->text, "y");
    assert_string_equal(data_node_find(rows, "A")->text, "6");
    static const char *const missing[] = {"4", "-1", "", "Te", "Teas", "4294967296"};
    for (size_t i = 0; i < COUNT_OF(missing); i++)
        assert_null(data_node_find(root, missing[i]));
    assert_null(data_node_find(rows, "0"));
    assert_null(data_node_find(NULL, "0"));
    data_tree_unref(tree);
    assert_true(texts_match_in_any_case("ŁÓDŹ ΟΔΌΣ GIÁ TRỊ ȘȚ İ", "łódź οδός giá trị șț i"));
    assert_false(texts_match_in_any_case("ā", "ă"));
    assert_false(texts_match_in_any_case("×", "÷"));
}

TEST(json_numbers_are_kept_as_typed)
{
    assert_reads("a.json", "[4.50,-0.0,12345678901234567890123,1E+999,0]",
                 "[4.50|-0.0|12345678901234567890123|1E+999|0]");
    assert_reads("a.json", "{\"a\\\"1\": \"2 \\\\\", \"b\":3}", "(a\"1=2 \\|b=3)");
    assert_reads("a.json", "42", "42");
}

TEST(json_keeps_its_order_and_has_words_for_true_and_false)
{
    assert_reads("feed",
                 "\xef\xbb\xbf\r\n{\"z\":[true,false,null],\"a\":{\"\\u00e9\":\"x\\r\\ny\"}}",
                 "(z=[true|false|]|a=(é=x\ny))");
    assert_reads("A.JSON", "[]", "[]");
}

TEST(a_broken_file_is_refused_with_its_line_and_a_cure)
{
    assert_refused("a.csv", "", "a.csv: the file is empty");
    assert_refused("a.json", "\xef\xbb\xbf \r\n",
                   "a.json: the file is empty; for no rows, write []");
    assert_refused("a.csv", ",,\n,,\n", "every cell is empty");
    assert_refused("a.csv", "a,b\r\n\r\n\"1,2\r\n3,4\r\n", "line 3: a cell starts with a quote");
    assert_refused("a.csv", "sep=,\na,b\n1,\"2\n3,\"4\"\n", "line 3: a cell starts with a quote");
    assert_refused("a.csv", "a,b\n\"Big\" bun,2\n3,4\n", "line 2: a cell starts with a quote");
    assert_refused("a.csv", "a,b\nCaf\xe9,2\n",
                   "line 2: the text is not UTF-8; save the file as \"CSV UTF-8\"");
    assert_refused("a.json", "\xff\xfe[", "not UTF-8; save the file with the encoding UTF-8");
    assert_refused("a.xlsx", "PK\3\4", "such as .xlsx, and not CSV; save it as \"CSV UTF-8\"");
    assert_refused("a.json", "[1,\n{\"a\":", "line 2: the JSON ends too early");
    assert_refused("a.json", "[\"\\u0000\"]", "line 1: a text holds \\u0000");
    assert_refused("a.json", "[\"a", "line 1: the JSON ends too early");
    static const char *const invalid[] = {"[01]", "[1.]", "[-]", "[1e]", "[1,]", "[1 2]", "[NaN]"};
    for (size_t i = 0; i < COUNT_OF(invalid); i++)
        assert_refused("a.json", invalid[i], "line 1: not valid JSON");
    assert_null(parse_within("a.csv", "a\0,\0b\0", 6, 1 << 20));
    assert_non_null(strstr(error.message, "not UTF-8"));

    char deep[102] = "";
    assert_refused("a.json", memset(deep, '[', 101), "over the limit of 100 levels");
}

TEST(a_tree_must_fit_in_the_budget)
{
    char text[20002] = "[";
    for (size_t i = 1; i < sizeof text - 1; i++)
        text[i] = i % 2 ? '1' : ',';
    text[sizeof text - 2] = ']';
    static const char *const names[] = {"a.json", "a.csv"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        assert_null(parse_within(names[i], text, strlen(text), 100000));
        assert_non_null(strstr(error.message, "raise --max-memory"));
        struct data_tree *tree = parse_within(names[i], text, strlen(text), 2000000);
        assert_in_range(tree->bytes, 10000 * sizeof(struct data_node), 20 * sizeof text);
        data_tree_unref(tree);
    }
}

static bool truncate_file(void *path)
{
    assert_return_code(truncate(path, 0), 0);
    return false;
}

/* The reader asks whether it is cancelled between the parts of a large file. */
TEST(a_file_that_is_truncated_during_the_read_is_refused)
{
    static const uint8_t contents[1 << 20];
    write_file("a.csv", (struct bytes){contents, sizeof contents});
    struct budget budget = {.limit_bytes = 2 << 20, .cancel = {truncate_file, "a.csv"}};
    struct bytes file;
    assert_false(data_file_read("a.csv", &file, &budget, &error));
    assert_string_equal(error.message, "a.csv: the file changed while it was read");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_way_to_save_a_table_gives_the_same_content),
        cmocka_unit_test(different_content_has_a_different_hash),
        cmocka_unit_test(a_file_of_one_column_keeps_its_commas),
        cmocka_unit_test(another_separator_inside_cells_does_not_split_them),
        cmocka_unit_test(cells_are_kept_as_typed),
        cmocka_unit_test(rows_may_be_shorter_or_longer_than_the_header),
        cmocka_unit_test(a_header_alone_is_a_list_of_no_rows),
        cmocka_unit_test(a_step_finds_an_index_a_first_cell_or_a_column_in_any_case),
        cmocka_unit_test(json_numbers_are_kept_as_typed),
        cmocka_unit_test(json_keeps_its_order_and_has_words_for_true_and_false),
        cmocka_unit_test(a_broken_file_is_refused_with_its_line_and_a_cure),
        cmocka_unit_test(a_tree_must_fit_in_the_budget),
        cmocka_unit_test(a_file_that_is_truncated_during_the_read_is_refused),
    };
    return cmocka_run_group_tests(tests, temp_folder_enter, temp_folder_leave);
}
