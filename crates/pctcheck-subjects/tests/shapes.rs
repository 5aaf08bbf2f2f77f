//! Every shape of input and of result, through every language. Each function also prints, as it loads and as it runs.

#[path = "../../pctcheck/tests/support/skip.rs"]
mod skip;

use pctcheck::value::pairs;
use pctcheck::{Profile, Value};
use pctcheck_subjects::{Spec, runtime};
use serde_json::json;

const JAVASCRIPT: [&str; 2] = [
    "console.log('noise');
     const shapes = {bytes: new Uint8Array([255, 0]), null: null, pairs: [['a', 'b'], ['a', 'c']], map: {a: ['b', 'c']},
       list: ['a', null].values(), other: 7};
     function* halfway() { yield 'a'; throw new URIError('bad') }",
    "(console.log('noise'), x === 'error' ? halfway() : x in shapes ? shapes[x] : x)",
];

/// A runtime, its interpreter, a setup, and an expression that gives the shape that `x` names, or else `x`.
#[rustfmt::skip]
const LANGUAGES: &[(&str, Option<&str>, [&str; 2])] = &[
    ("node", None, JAVASCRIPT),
    ("node", Some("env node"), JAVASCRIPT),
    ("browser", None, JAVASCRIPT),
    ("browser", Some("firefox"), JAVASCRIPT),
    ("python", None, [
        "print('noise', flush=True)
def halfway():
    yield 'a'
    raise ValueError('bad')
shapes = dict(bytes=b'\\xff\\0', null=None, pairs=[('a', 'b'), ('a', 'c')], map={'a': ['b', 'c']}, list=['a', None], other=7, error=halfway())",
        "print('noise', flush=True) or shapes.get(x, x)",
    ]),
    ("go", None, [
        r#"import ("errors"; "fmt")
        func init() { fmt.Println("noise") }
        type pair struct{ name, value string }
        func shape(x string) (any, error) {
            fmt.Println("noise")
            a := "a"
            shapes := map[string]any{"bytes": []byte{255, 0}, "null": nil, "pairs": []pair{{"a", "b"}, {"a", "c"}},
                "map": map[string][]string{"a": {"b", "c"}}, "list": []*string{&a, nil}, "other": 7}
            if shape, ok := shapes[x]; ok { return shape, nil } else if x == "error" { return "", errors.New("bad") }
            return x, nil
        }"#,
        "shape(x)",
    ]),
    ("java", None, [
        r#"import java.net.URISyntaxException;
        { System.out.println("noise"); }
        public static class Pair { public String getName() { return "a"; } public String getValue() { return "c"; } }
        static Object shape(String x) throws URISyntaxException {
            System.out.println("noise");
            if (x.equals("error")) throw new URISyntaxException(x, "bad");
            return x.equals("null") ? null : Map.of("bytes", new byte[] {-1, 0}, "pairs", Stream.of(Map.entry("a", "b"), new Pair()),
                "map", Map.of("a", List.of("b", "c")), "list", new String[] {"a", null}, "other", 7).getOrDefault(x, x);
        }"#,
        "shape(x)",
    ]),
    ("ruby", None, [
        r#"STDOUT.puts "noise"
        SHAPES = {"bytes" => "\xFF\0".b, "null" => nil, "pairs" => [%w[a b], %w[a c]].each, "map" => {a: %w[b c]},
          "list" => ["a", nil], "other" => 7, "error" => [Enumerator.new { |it| it << "a"; raise ArgumentError }]}"#,
        r#"puts("noise") || $stdout.flush && SHAPES.fetch(x, x)"#,
    ]),
    ("php", None, [
        r#"echo 'noise';
        function halfway() { yield 'a'; throw new ValueError('bad'); }
        function shape($x) {
            echo 'noise', $undefined;
            fwrite(STDOUT, 'noise');
            return ['bytes' => "\xFF\0", 'null' => false, 'pairs' => [['a', 'b'], ['a', 'c']], 'map' => ['a' => ['b', 'c']],
                'list' => ['a', null], 'other' => 7, 'error' => [halfway()]][$x] ?? $x;
        }"#,
        "shape($x)",
    ]),
    ("csharp", None, [
        r#"using System.Web;
        static object Shape(string x) { Console.WriteLine("noise"); return x switch {
            "bytes" => new byte[] {255, 0}, "null" => null, "pairs" => new object[] {("a", "b"), KeyValuePair.Create("a", "c")},
            "map" => new Dictionary<string, string[]> {["a"] = new[] {"b", "c"}}, "list" => new[] {"a", null}, "other" => 7,
            "error" => new[] {"1", "bad"}.Select(it => $"{int.Parse(it)}"), _ => x }; }"#,
        "Shape(x)",
    ]),
    ("c", None, [
        r#"static const char *shape(char *x, int size, int *length) {
            puts("noise"), fflush(stdout);
            if (!strcmp(x, "bytes")) return *length = 2, "\xFF";
            if (!strcmp(x, "pairs")) return pct_add_pair("a", 1, "b", -1), pct_add_pair("a", 1, "c", -1), PCT_LIST;
            if (!strcmp(x, "map")) return pct_add_pair("a", 1, "b", -1), pct_add_pair("a", 1, "c", -1), PCT_MAP;
            if (!strcmp(x, "list")) return pct_add("a", -1), pct_add(NULL, 0), PCT_LIST;
            if (!strcmp(x, "error")) return pct_add("a", -1), pct_error("Bad: input");
            return *length = size, strcmp(x, "null") ? x : NULL;
        }"#,
        "shape(x, size, length)",
    ]),
    ("perl", None, [
        r#"BEGIN { $| = 1; print 'noise' }
        my %shapes = (bytes => "\xFF\0", null => undef, pairs => [['a', 'b'], ['a', 'c']], map => {a => ['b', 'c']},
            list => ['a', undef], other => sub {});"#,
        "print 'noise'; die 'bad' if $x eq 'error'; exists $shapes{$x} ? $shapes{$x} : $x",
    ]),
];

/// The answers as they are judged, if the runtime is here.
fn answers(spec: &Spec, profile: &str, inputs: &[Vec<u8>]) -> Option<Vec<Value>> {
    let key = spec.runtime.about().key;
    if !spec.runtime.is_installed(spec) {
        skip::skip(&format!("{key} is missing"));
        return None;
    }
    let (subject, mut answers) = (spec.subject(None, Profile::named(profile).unwrap()).unwrap(), Vec::new());
    let called =
        subject.start().and_then(|mut session| session.call(inputs, &mut |answer| answers.push(answer)));
    called.unwrap_or_else(|error| panic!("{key}: {error}"));
    Some(answers)
}

#[test]
fn every_shape_of_result_arrives() {
    let text = |text: &str| Value::Text(text.into());
    let both = [(&b"a"[..], &b"b"[..]), (b"a", b"c")];
    let long = "é%😀\0".repeat(100_000);
    for &(key, interpreter, [setup, code]) in LANGUAGES {
        let spec = Spec {
            setup: setup.into(),
            interpreter: interpreter.map(String::from),
            ..Spec::new(runtime(key).unwrap(), code)
        };
        let inputs = ["error", "map", "other", "é%😀\0", "", &long, "bytes", "null", "pairs", "list"];
        let Some(mut answers) = answers(&spec, "property/no-crash", &inputs.map(Vec::from)) else { continue };
        let plain = [
            text(inputs[3]),
            text(""),
            text(&long),
            Value::Bytes(vec![255, 0]),
            Value::Null,
            Value::pairs(both),
            Value::List(vec![text("a"), Value::Null]),
        ];
        assert!(answers[3..] == plain, "{key}: {:?} {:?}", &answers[3..5], &answers[6..]);
        assert!(matches!(answers[0], Value::Error(_)), "{key}: {:?}", answers[0]);
        Profile::named("whatwg/form-parse").unwrap().settle(&mut answers[1]);
        assert!(
            matches!(answers[1], Value::Map(_)) && answers[1] == Value::pairs(both),
            "{key}: {:?}",
            answers[1]
        );
        // C has no other type.
        assert!(matches!(answers[2], Value::Other(_)) || key == "c", "{key}: {:?}", answers[2]);
    }
}

#[test]
fn pairs_and_bytes_reach_the_function() {
    let given = [(&b"a"[..], "é".as_bytes()), (b"", b"\0"), (b"a", b"")];
    for &(key, ..) in LANGUAGES.iter().filter(|(_, interpreter, _)| interpreter.is_none()) {
        let (same, same_pairs) = match key {
            "php" | "perl" => ("$x", "$x"),
            "c" => (
                "*length = size, x",
                "({ for (int i = 0; i < size; i++) pct_add_pair(x[i].name, x[i].name_size, x[i].value, x[i].value_size); PCT_LIST; })",
            ),
            _ => ("x", "x"),
        };
        let spec = |code| Spec::new(runtime(key).unwrap(), code);
        let Some(lists) =
            answers(&spec(same_pairs), "whatwg/form-serialize", &[pairs::join(given), Vec::new()])
        else {
            continue;
        };
        assert_eq!(lists, [Value::pairs(given), Value::List(Vec::new())], "{key}");
        let bytes = answers(&Spec { bytes: true, ..spec(same) }, "property/no-crash", &[vec![0xFF, 0, 0xC3]]);
        assert_eq!(bytes.unwrap(), [Value::Bytes(vec![0xFF, 0, 0xC3])], "{key}");
    }
}

#[test]
fn a_php_map_whose_names_are_numbers_is_no_list() {
    let spec = Spec::new(runtime("php").unwrap(), "parse_str($x, $map) ?? $map");
    let Some(maps) = answers(&spec, "whatwg/form-parse", &[b"0[]=a&0[]=b".into()]) else { return };
    assert_eq!(
        json!(maps[0]),
        json!(Value::Map(vec![serde_json::from_value(json!(["0", ["a", "b"]])).unwrap()]))
    );
}
