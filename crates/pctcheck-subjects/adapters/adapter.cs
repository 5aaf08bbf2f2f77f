// The adapter for .NET. Its argument names the function.
using System;
using System.Collections.Generic;
using System.IO;
using System.Net;
using System.Runtime.InteropServices;
using System.Text;
using System.Web;

var call = new Dictionary<string, Func<string, string>>
{
    // FUNCTIONS
}[args[0]];

var input = new BinaryReader(new BufferedStream(Console.OpenStandardInput()));
var output = new BinaryWriter(new BufferedStream(Console.OpenStandardOutput(), 1 << 16));
output.Write(Encoding.UTF8.GetBytes($"pctcheck 1 utf16 .NET {Environment.Version}\n"));
output.Flush();

while (input.ReadBytes(8) is { Length: 8 } header)
{
    var heads = new uint[BitConverter.ToInt32(header, 0)];
    for (var i = 0; i < heads.Length; i++) heads[i] = input.ReadUInt32();
    // Casts keep lone surrogates, which an Encoding would replace.
    var inputs = MemoryMarshal.Cast<byte, char>(input.ReadBytes(BitConverter.ToInt32(header, 4)).AsSpan());
    var data = new MemoryStream();
    for (var i = 0; i < heads.Length; i++)
    {
        var x = inputs[..(int)(heads[i] >> 9)].ToString();
        inputs = inputs[x.Length..];
        var (start, tag) = (data.Length, 'w');
        try
        {
            data.Write(MemoryMarshal.AsBytes(call(x).AsSpan()));
        }
        catch (Exception error)
        {
            data.Write(Encoding.UTF8.GetBytes($"{error.GetType().Name}: {error.Message}"));
            tag = 'e';
        }
        heads[i] = (uint)(data.Length - start) << 8 | tag;
    }
    output.Write(heads.Length);
    output.Write((uint)data.Length);
    foreach (var head in heads) output.Write(head);
    output.Write(data.GetBuffer(), 0, (int)data.Length);
    output.Flush();
}
