# An adapter for pctcheck.
package Pctcheck {
    use strict;
    use warnings;
    use File::Spec ();
    use Scalar::Util qw(blessed reftype);
    use overload ();

    my ($requests, $replies, @asked, $inputs, $as_bytes, @heads, $data);

    # The function cannot read or print into the protocol, not even while its module is loaded.
    BEGIN {
        open $requests, '<&', \*STDIN and open $replies, '>&', \*STDOUT or die $!;
        open STDIN, '<', File::Spec->devnull and open STDOUT, '>&', \*STDERR or die $!;
        binmode $_ for $requests, $replies;
    }

    # A string of characters goes as UTF-8, and any other as its bytes.
    sub put_string {
        my ($tag, $string) = @_;
        utf8::encode($string) if utf8::is_utf8($string);
        push @heads, length($string) << 8 | ord $tag;
        $data .= $string;
    }

    sub put {
        my ($value, $depth) = @_;
        return push @heads, ord 'n' if !defined $value;
        if (!ref $value || blessed $value && overload::Method($value, '""')) {
            my $string = "$value";
            return put_string(utf8::is_utf8($string) || $string !~ /[^\0-\x7F]/ && !$as_bytes ? 't' : 'b', $string);
        }
        my $type = $depth < 7 && reftype $value;
        return put_string('o', ref $value) if $type ne 'ARRAY' && $type ne 'HASH';
        my @items = $type eq 'ARRAY' ? @$value : map { [$_, $value->{$_}] } keys %$value;
        push @heads, @items << 8 | ord($type eq 'ARRAY' ? 'l' : 'm');
        put($_, $depth + 1) for @items;
    }

    # The next input: a string, or a list of pairs.
    sub take {
        my $head = shift @asked;
        return [map { take() } 1 .. $head >> 8] if ($head & 255) == ord 'l';
        my $string = substr $inputs, 0, $head >> 8, '';
        utf8::decode($string) if !$as_bytes;
        return $string;
    }

    sub serve {
        ($as_bytes, my $call) = @_;
        select((select($replies), $| = 1)[0]);
        printf {$replies} "pctcheck 1 %s perl %vd\n", $as_bytes ? 'bytes' : 'utf8', $^V;
        while (read($requests, my $header, 8) == 8) {
            my ($count, $size) = unpack 'V2', $header;
            read $requests, $inputs, 4 * $count + $size;
            @asked = unpack 'V*', substr $inputs, 0, 4 * $count, '';
            ($data, @heads) = ('');
            while (@asked) {
                my $answer;
                if (eval { $answer = $call->(take()); 1 }) { put($answer, 0) }
                else { put_string('e', (ref $@ || 'die') . ': ' . substr "$@" =~ s/\s+\z//r, 0, 300) }
            }
            printf {$replies} '%s%s', pack('V*', scalar @heads, length $data, @heads), $data;
        }
    }
}

# SETUP

Pctcheck::serve(0, sub { my $x = shift; $x }); # CALL
