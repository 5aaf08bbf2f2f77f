<?php
// An adapter for pctcheck.

final class PctcheckAdapter
{
    private const LIST = 0x6C, MAP = 0x6D, BYTES = 0x62, NULL = 0x6E, OTHER = 0x6F, ERROR = 0x65;

    private array $asked, $heads;
    private string $frame, $data;
    private int $index, $at;
    private Closure $call;
    private ?bool $givesMaps = null;

    private function putBytes(int $tag, string $bytes): void
    {
        $this->heads[] = strlen($bytes) << 8 | $tag;
        $this->data .= $bytes;
    }

    // A map whose names are 0, 1 and so on looks like a list. The answer to a plain name tells which it is.
    private function givesMaps(): bool
    {
        try {
            return $this->givesMaps ??= is_array($answer = ($this->call)('k=v')) && isset($answer['k']);
        } catch (Throwable $error) {
            return $this->givesMaps = false;
        }
    }

    private function put($value, int $depth): void
    {
        if (is_string($value)) {
            $this->putBytes(self::BYTES, $value);
        } elseif ($value === null || $value === false) {
            $this->heads[] = self::NULL;
        } elseif (is_iterable($value) && $depth < 7) {
            [$pairs, $isList] = [[], true];
            foreach ($value as $name => $item) {
                $isList = $isList && $name === count($pairs);
                $pairs[] = [is_int($name) ? (string) $name : $name, $item];
            }
            $isList = $isList && !($depth === 0 && is_array($value) && $this->givesMaps());
            $this->heads[] = count($pairs) << 8 | ($isList || !is_array($value) ? self::LIST : self::MAP);
            foreach ($pairs as $pair) {
                $this->put($isList ? $pair[1] : $pair, $depth + 1);
            }
        } elseif (is_object($value) && method_exists($value, '__toString')) {
            $this->putBytes(self::BYTES, (string) $value);
        } else {
            $this->putBytes(self::OTHER, is_object($value) ? get_class($value) : gettype($value));
        }
    }

    // A generator may throw half way.
    private function putWhole($value): void
    {
        [$headsBefore, $dataBefore] = [count($this->heads), strlen($this->data)];
        try {
            $this->put($value, 0);
        } catch (Throwable $error) {
            array_splice($this->heads, $headsBefore);
            $this->data = substr($this->data, 0, $dataBefore);
            throw $error;
        }
    }

    // The next input: a string, or a list of pairs.
    private function take()
    {
        $head = $this->asked[++$this->index];
        $size = $head >> 8;
        if (($head & 255) !== self::LIST) {
            return (string) substr($this->frame, ($this->at += $size) - $size, $size);
        }
        for ($items = []; count($items) < $size;) {
            $items[] = $this->take();
        }
        return $items;
    }

    public function serve(Closure $call): void
    {
        $this->call = $call;
        $isPrivate = getenv('PCTCHECK_PRIVATE_CHANNEL');
        [$requests, $replies] = $isPrivate ? [fopen('php://fd/3', 'rb'), fopen('php://fd/4', 'wb')] : [STDIN, STDOUT];
        fwrite($replies, 'pctcheck 1 bytes php ' . PHP_VERSION . "\n");
        while (strlen($header = stream_get_contents($requests, 8)) === 8) {
            [1 => $count, 2 => $size] = unpack('V2', $header);
            $this->frame = stream_get_contents($requests, 4 * $count + $size);
            $this->asked = unpack("V$count", $this->frame);
            [$this->heads, $this->data, $this->index, $this->at] = [[], '', 0, 4 * $count];
            [$asked, $frame] = [$this->asked, $this->frame];
            while ($this->index < $count) {
                // Most inputs and answers are strings, for which a method call costs more than the function does.
                $head = $asked[$this->index + 1];
                if (($head & 255) === self::LIST) {
                    $input = $this->take();
                } else {
                    $input = (string) substr($frame, $this->at, $head >> 8);
                    $this->at += $head >> 8;
                    $this->index++;
                }
                try {
                    if (is_string($answer = $call($input))) {
                        $this->heads[] = strlen($answer) << 8 | self::BYTES;
                        $this->data .= $answer;
                    } else {
                        $this->putWhole($answer);
                    }
                } catch (Throwable $error) {
                    $this->putBytes(self::ERROR, get_class($error) . ': ' . substr($error->getMessage(), 0, 300));
                }
            }
            fwrite($replies, pack('V*', count($this->heads), strlen($this->data), ...$this->heads) . $this->data);
        }
    }
}

// What is echoed, and each warning, goes to standard error.
ini_set('display_errors', 'stderr');
ob_start(function (string $text): string {
    fwrite(STDERR, $text);
    return '';
}, 1);

// SETUP

(new PctcheckAdapter())->serve(fn ($x) => $x); // CALL
