//! Each language's function, and a program that calls it and does nothing else.
//!
//! A program reads the lines of `inputs`, warms up on them, and prints the seconds that `ROUNDS` more passes take.

pub struct Bare {
    pub runtime: &'static str,
    pub profile: &'static str,
    pub setup: &'static str,
    pub call: &'static str,
    /// How many MiB of input a turn has.
    pub rounds: usize,
    /// The program's file, its text with `SETUP`, `CALL` and `ROUNDS` in it, and a shell command that runs it.
    pub program: [&'static str; 3],
}

#[rustfmt::skip]
pub const ALL: &[Bare] = &[
    Bare { runtime: "node", profile: "ecma/encodeURIComponent", setup: "", call: "encodeURIComponent(x)", rounds: 20, program: ["loop.js",
        "const inputs = require('fs').readFileSync('inputs', 'utf8').split('\\n'); let size = 0;
         const run = (rounds) => { while (rounds--) for (const x of inputs) size += CALL.length };
         run(1); const start = performance.now(); run(ROUNDS); console.log(size && (performance.now() - start) / 1000)",
        "node loop.js"] },
    Bare { runtime: "python", profile: "rfc3986/unreserved", setup: "from urllib.parse import quote", call: "quote(x, safe='')", rounds: 4, program: ["loop.py",
        "SETUP\nimport time\ninputs = open('inputs', encoding='utf-8').read().split('\\n')
def run(rounds):\n    for x in inputs * rounds: CALL
run(1); start = time.perf_counter(); run(ROUNDS); print(time.perf_counter() - start)",
        "python3 loop.py"] },
    Bare { runtime: "go", profile: "common/form-encode", setup: "import \"net/url\"", call: "url.QueryEscape(x)", rounds: 20, program: ["loop.go",
        r#"package main; SETUP; import ("fmt"; "os"; "strings"; "time"); var size int
        func main() { text, _ := os.ReadFile("inputs"); inputs := strings.Split(string(text), "\n")
            run := func(rounds int) { for ; rounds > 0; rounds-- { for _, x := range inputs { size += len(CALL) } } }
            run(1); start := time.Now(); run(ROUNDS); fmt.Println(time.Since(start).Seconds()) }"#,
        "go run loop.go"] },
    Bare { runtime: "java", profile: "whatwg/form-encode", setup: "import java.net.URLEncoder;", call: "URLEncoder.encode(x, \"UTF-8\")", rounds: 10, program: ["Loop.java",
        r#"SETUP import java.nio.file.*; class Loop { static int size;
            static void run(String[] inputs, int rounds) throws Exception { while (rounds-- > 0) for (var x : inputs) size += CALL.length(); }
            public static void main(String[] none) throws Exception { var inputs = Files.readString(Path.of("inputs")).split("\n");
                run(inputs, 5); long start = System.nanoTime(); run(inputs, ROUNDS); System.out.println((System.nanoTime() - start) / 1e9); } }"#,
        "java Loop.java"] },
    Bare { runtime: "ruby", profile: "whatwg/form-encode", setup: "require 'uri'", call: "URI.encode_www_form_component(x)", rounds: 3, program: ["loop.rb",
        r#"SETUP; inputs = File.read("inputs", encoding: "UTF-8").split("\n")
        run = ->(rounds) { rounds.times { inputs.each { |x| CALL } } }
        run.(1); start = Time.now; run.(ROUNDS); puts Time.now - start"#,
        "ruby loop.rb"] },
    Bare { runtime: "php", profile: "rfc3986/unreserved", setup: "", call: "rawurlencode($x)", rounds: 20, program: ["loop.php",
        r#"<?php function run($inputs, $rounds) { while ($rounds--) foreach ($inputs as $x) $last = CALL; }
        $inputs = explode("\n", file_get_contents('inputs'));
        run($inputs, 1); $start = microtime(true); run($inputs, ROUNDS); echo microtime(true) - $start;"#,
        "php loop.php"] },
    Bare { runtime: "csharp", profile: "rfc3986/unreserved", setup: "", call: "Uri.EscapeDataString(x)", rounds: 20, program: ["loop.cs",
        r#"var inputs = File.ReadAllText("inputs").Split('\n'); var size = 0;
        void Run(int rounds) { while (rounds-- > 0) foreach (var x in inputs) size += CALL.Length; }
        Run(20); var clock = System.Diagnostics.Stopwatch.StartNew(); Run(ROUNDS); Console.WriteLine(clock.Elapsed.TotalSeconds);"#,
        "DOTNET_CLI_TELEMETRY_OPTOUT=1 DOTNET_NOLOGO=1 DOTNET_SYSTEM_GLOBALIZATION_INVARIANT=1 \
         dotnet run -c Release -p:PublishAot=false --disable-build-servers loop.cs"] },
    Bare { runtime: "c", profile: "rfc3986/unreserved", setup: "#include <curl/curl.h>", call: "curl_easy_escape(NULL, x, size)", rounds: 10, program: ["loop.c",
        r#"SETUP
        #include <string.h>
        static char text[1 << 21];
        int main(void) { fread(text, 1, sizeof text, fopen("inputs", "rb")); clock_t start = clock();
            for (int round = 0; round < ROUNDS; round++) for (char *x = text; *x; x++) { int size = strcspn(x, "\n"); curl_free(CALL); x += size; }
            printf("%f", (double)(clock() - start) / CLOCKS_PER_SEC); }"#,
        "cc -O2 loop.c $(pkg-config --cflags --libs libcurl) && ./a.out"] },
    Bare { runtime: "perl", profile: "rfc3986/unreserved", setup: "use URI::Escape;", call: "uri_escape_utf8($x)", rounds: 2, program: ["loop.pl",
        r#"SETUP use Time::HiRes 'time'; open my $file, '<:utf8', 'inputs'; chomp(my @inputs = <$file>);
        sub run { for (1 .. shift) { for my $x (@inputs) { my $last = CALL } } }
        run(1); my $start = time; run(ROUNDS); print time - $start"#,
        "perl loop.pl"] },
];
