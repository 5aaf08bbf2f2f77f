# The adapter for Ruby's URI and CGI. Its argument names the function.
require "cgi"
require "uri"

CALL = {
  # FUNCTIONS
}.fetch(ARGV.fetch(0))

def put(value, heads, data)
  if value.is_a?(Array)
    heads << (value.size << 8 | "l".ord)
    value.each { |item| put(item, heads, data) }
  else
    heads << (value.bytesize << 8 | "b".ord)
    data << value.b
  end
end

# The inputs of a request: strings, which Ruby lets be invalid UTF-8, or lists of pairs.
def inputs(heads, data)
  at = 0
  take = lambda do
    size, tag = heads.shift.divmod(256)
    next Array.new(size) { take.call } if tag == "l".ord

    data.byteslice((at += size) - size, size).force_encoding(Encoding::UTF_8)
  end
  values = []
  values << take.call until heads.empty?
  values
end

$stdin.binmode
$stdout.binmode.sync = true
$stdout.write("pctcheck 1 bytes ruby #{RUBY_VERSION}\n")
while (header = $stdin.read(8))
  count, size = header.unpack("V2")
  heads = []
  data = "".b
  inputs($stdin.read(4 * count).unpack("V*"), $stdin.read(size)).each do |x|
    put(CALL.call(x), heads, data)
  rescue StandardError => e
    text = "#{e.class}: #{e.message.byteslice(0, 200).force_encoding(Encoding::UTF_8).scrub}".b
    heads << (text.bytesize << 8 | "e".ord)
    data << text
  end
  $stdout.write(heads.unshift(heads.size, data.bytesize).pack("V*"), data)
end
