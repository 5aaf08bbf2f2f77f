//! Lines, slow writers, readers that leave, and limits.

use std::io::{Read, Write};
use std::sync::mpsc;
use std::thread;
use std::time::Duration;

use super::{fails, printed, start};

#[test]
fn line_endings_are_data_unless_lines_are_values() {
    let text = "a b\r\n\nc\rd\n\r\ne\r";
    assert_eq!(printed(&["encode"], text), "a%20b%0D%0A%0Ac%0Dd%0A%0D%0Ae%0D");
    assert_eq!(printed(&["encode", "--lines"], text), "a%20b\r\n\nc%0Dd\n\r\ne%0D");
    assert_eq!(printed(&["decode", "--lines"], "a%0Ab%0d\n%0A"), "a%0Ab%0D\n%0A");
    assert_eq!(printed(&["decode"], "a%0Ab%0d"), "a\nb\r");
    let parse = ["decode", "-p", "whatwg/form-parse", "--lines"];
    assert_eq!(printed(&parse, "a=1&b\r\n\n"), "[[\"a\",\"1\"],[\"b\",\"\"]]\r\n[]\n");
    assert_eq!(printed(&parse, ""), "");
}

#[test]
fn a_line_may_be_longer_than_any_buffer() {
    let count = 1_500_000;
    let decoded = printed(&["decode", "--lines", "--lenient"], "%C3%A9".repeat(count) + "%E9\r\n%41");
    assert!(decoded == "é".repeat(count) + "%E9\r\nA");
}

#[test]
fn output_keeps_up_with_a_slow_writer() {
    for (options, steps) in [
        ("encode --lines", [("a b\nc\r", "a%20b\nc"), ("\n", "\r\n")]),
        ("decode --lines --lenient", [("%41\n%4", "A\n"), ("2%\n", "B%\n")]),
        ("decode --lenient", [("%41\n", "A\n"), ("%42\n", "B\n")]),
        ("decode", [("%41%C3", "A"), ("%A9", "é")]),
    ] {
        let mut child = start(&options.split(' ').collect::<Vec<_>>());
        let (mut stdin, stdout) = (child.stdin.take().unwrap(), child.stdout.take().unwrap());
        let (sender, bytes) = mpsc::channel();
        thread::spawn(move || {
            std::io::BufReader::new(stdout).bytes().try_for_each(|byte| sender.send(byte.unwrap()))
        });
        for (input, expected) in steps {
            stdin.write_all(input.as_bytes()).unwrap();
            for byte in expected.bytes() {
                assert_eq!(bytes.recv_timeout(Duration::from_secs(60)), Ok(byte), "{options}");
            }
        }
        drop(stdin);
        assert!(child.wait().unwrap().success());
    }
}

#[test]
fn a_closed_pipe_ends_the_run_quietly() {
    let mut child = start(&["encode"]);
    drop(child.stdout.take());
    let mut stdin = child.stdin.take().unwrap();
    // The input has no end, so this returns only once pctcheck stops reading.
    while stdin.write_all(&[b' '; 4096]).is_ok() {}
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), &output.stderr[..]), (Some(0), &b""[..]));
}

#[cfg(target_os = "linux")]
#[test]
fn memory_does_not_grow_with_the_input() {
    let block = "caf%C3%A9 and a long enough tail of text/&".repeat(25_000);
    for options in ["encode", "decode --lines", "decode --lenient", "decode -p whatwg/form-parse"] {
        let mut child = start(&options.split(' ').collect::<Vec<_>>());
        let (mut stdin, mut stdout) = (child.stdin.take().unwrap(), child.stdout.take().unwrap());
        thread::spawn(move || std::io::copy(&mut stdout, &mut std::io::sink()));
        (0..24).for_each(|_| stdin.write_all(block.as_bytes()).unwrap());
        let status = std::fs::read_to_string(format!("/proc/{}/status", child.id())).unwrap();
        let peak = status.lines().find_map(|line| line.strip_prefix("VmHWM:")).unwrap();
        assert!(peak.trim_end_matches("kB").trim().parse::<u32>().unwrap() < 19_500, "{options}: {peak}");
        drop(stdin);
        assert!(child.wait().unwrap().success());
    }
}

#[test]
fn what_cannot_be_streamed_has_a_limit() {
    let input = vec![b'a'; 9 << 20];
    fails(&["encode", "-p", "whatwg/set-pathname"], &input, &["one value is larger than the limit of 8 MiB"]);
    fails(&["decode", "-p", "whatwg/form-parse"], &input, &["one pair or segment is larger"]);
    fails(&["explain"], &input, &["limit of 1 MiB"]);
}
