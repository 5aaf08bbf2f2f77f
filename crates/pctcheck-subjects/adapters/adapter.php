<?php
// The adapter for PHP's URL functions. Its argument names the function.

$call = [
    // FUNCTIONS
][$argv[1]];

function parsed(string $query): array
{
    parse_str($query, $result);
    return $result;
}

function put($value, string &$heads, string &$data): void
{
    if (!is_array($value)) {
        $heads .= pack('V', strlen($value) << 8 | ord('b'));
        $data .= $value;
        return;
    }
    $heads .= pack('V', count($value) << 8 | ord('m'));
    foreach ($value as $name => $item) {
        $heads .= pack('V', 2 << 8 | ord('l'));
        put((string) $name, $heads, $data);
        put($item, $heads, $data);
    }
}

// The next input: a string, or a list of pairs.
function take(array $heads, string $data, int &$index, int &$at)
{
    $head = $heads[++$index];
    $size = $head >> 8;
    if (($head & 255) !== ord('l')) {
        return (string) substr($data, ($at += $size) - $size, $size);
    }
    for ($items = []; count($items) < $size;) {
        $items[] = take($heads, $data, $index, $at);
    }
    return $items;
}

fwrite(STDOUT, 'pctcheck 1 bytes php ' . PHP_VERSION . "\n");
while (strlen($header = stream_get_contents(STDIN, 8)) === 8) {
    [1 => $count, 2 => $size] = unpack('V2', $header);
    $frame = stream_get_contents(STDIN, 4 * $count + $size);
    $asked = unpack("V$count", $frame);
    [$heads, $data, $index, $at] = ['', '', 0, 4 * $count];
    while ($index < $count) {
        $x = take($asked, $frame, $index, $at);
        try {
            put($call($x), $heads, $data);
        } catch (Throwable $error) {
            $text = get_class($error) . ': ' . $error->getMessage();
            $heads .= pack('V', strlen($text) << 8 | ord('e'));
            $data .= $text;
        }
    }
    fwrite(STDOUT, pack('V2', strlen($heads) / 4, strlen($data)) . $heads . $data);
}
