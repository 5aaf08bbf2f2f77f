# An adapter for pctcheck.
module Pctcheck
  LIST, MAP, BYTES, NULL, OTHER, ERROR = "lmbnoe".bytes
  # The function cannot read or print into the protocol.
  REQUESTS = $stdin.dup.binmode
  REPLIES = $stdout.dup.binmode
  $stdin.reopen(File::NULL)
  $stdout.reopen($stderr)

  def self.put_bytes(tag, text)
    @heads << (text.bytesize << 8 | tag)
    @data << text.b
  end

  def self.put(value, depth)
    return put_bytes(BYTES, value) if value.is_a?(String)
    return @heads << NULL unless value
    return put_bytes(BYTES, value.to_s) if value.is_a?(Symbol)
    return put_bytes(OTHER, value.class.to_s) unless value.is_a?(Enumerable) && depth < 7

    items = value.to_a
    @heads << (items.size << 8 | (value.is_a?(Hash) ? MAP : LIST))
    items.each { |item| put(item, depth + 1) }
  end

  # The next input: a string, which Ruby lets be invalid UTF-8, or a list of pairs.
  def self.take
    head = @asked.shift
    size = head >> 8
    return Array.new(size) { take } if head & 255 == LIST

    @inputs.byteslice((@at += size) - size, size)
  end

  def self.answer(function)
    heads_before = @heads.size
    data_before = @data.bytesize
    put(function.call(take), 0)
  rescue StandardError, ScriptError, SystemStackError, NoMemoryError => e
    @heads.slice!(heads_before..-1)
    @data.slice!(data_before..-1)
    put_bytes(ERROR, "#{e.class}: #{e.message.byteslice(0, 200).force_encoding(Encoding::UTF_8).scrub}")
  end

  def self.serve(encoding, function)
    REPLIES.sync = true
    REPLIES.write("pctcheck 1 bytes ruby #{RUBY_VERSION}\n")
    while (header = REQUESTS.read(8))
      count, size = header.unpack("V2")
      @asked = REQUESTS.read(4 * count).unpack("V*")
      @inputs = REQUESTS.read(size).force_encoding(encoding)
      @at, @heads, @data = 0, [], "".b
      answer(function) until @asked.empty?
      REPLIES.write(@heads.unshift(@heads.size, @data.bytesize).pack("V*"), @data)
    end
  end
end

# SETUP

Pctcheck.serve(Encoding::UTF_8, ->(x) { x }) # CALL
