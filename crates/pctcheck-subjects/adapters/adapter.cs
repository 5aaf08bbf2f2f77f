// An adapter for pctcheck.
using System;
using System.Collections;
using System.Collections.Generic;
using System.Collections.Specialized;
using System.IO;
using System.Linq;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using System.Text;
using System.Threading.Tasks;
// IMPORTS

class PctcheckSubject
{
    // MEMBERS
    public object Call(string x) => x; // CALL
}

static class PctcheckAdapter
{
    static readonly bool AsBytes = false; // BYTES
    static readonly List<int> Heads = new();
    static readonly MemoryStream Data = new();
    static byte[] frame;
    static int nextHead, nextByte;

    static int TakeSize() => BitConverter.ToInt32(frame, 4 * nextHead++) >> 8 & 0xFFFFFF;

    static ReadOnlySpan<byte> TakeSpan()
    {
        var size = TakeSize();
        return frame.AsSpan((nextByte += size) - size, size);
    }

    static byte[] TakeBytes() => TakeSpan().ToArray();

    // Casts keep lone surrogates, which an Encoding would replace.
    static string TakeText() => new(MemoryMarshal.Cast<byte, char>(TakeSpan()));

    static List<KeyValuePair<T, T>> TakePairs<T>(Func<T> take)
    {
        var pairs = new List<KeyValuePair<T, T>>();
        for (var count = TakeSize(); count > 0; count--)
        {
            TakeSize();
            pairs.Add(new(take(), take()));
        }
        return pairs;
    }

    static void PutBytes(char tag, ReadOnlySpan<byte> bytes)
    {
        Heads.Add(bytes.Length << 8 | tag);
        Data.Write(bytes);
    }

    static void PutItems(char tag, IEnumerable items, int depth)
    {
        var place = Heads.Count;
        Heads.Add(tag);
        foreach (var item in items)
        {
            Heads[place] += 1 << 8;
            Put(item, depth + 1);
        }
    }

    static object Property(object value, string name) => value.GetType().GetProperty(name).GetValue(value);

    static bool IsMap(Type type) => type.GetInterfaces().Any(it => it.Name is "IDictionary`2" or "IReadOnlyDictionary`2");

    // It files what has no = under the name null.
    static IEnumerable Groups(NameValueCollection map) => Enumerable.Range(0, map.Count).SelectMany(at =>
        (map.GetValues(at) ?? new string[1]).Select(value => map.GetKey(at) is { } name ? (name, value) : (value, null)));

    static void Put(object value, int depth)
    {
        switch (value)
        {
            case string text: PutBytes('w', MemoryMarshal.AsBytes(text.AsSpan())); break;
            case null: Heads.Add('n'); break;
            case char[] units: Put(new string(units), depth); break;
            case StringBuilder text: Put(text.ToString(), depth); break;
            case IEnumerable<byte> bytes: PutBytes('b', bytes.ToArray()); break;
            case var _ when depth > 6: goto default;
            case Task task: task.GetAwaiter().GetResult(); Put(Property(task, "Result"), depth); break;
            case NameValueCollection map: PutItems('m', Groups(map), depth); break;
            case IEnumerable items: PutItems(items is IDictionary || IsMap(items.GetType()) ? 'm' : 'l', items, depth); break;
            case ITuple { Length: 2 } pair: PutItems('l', new[] { pair[0], pair[1] }, depth); break;
            case var pair when pair is DictionaryEntry || pair.GetType().Name == "KeyValuePair`2":
                PutItems('l', new[] { Property(pair, "Key"), Property(pair, "Value") }, depth);
                break;
            default: PutBytes('o', Encoding.UTF8.GetBytes(value.GetType().Name)); break;
        }
    }

    static void Main()
    {
        var requests = new BinaryReader(new BufferedStream(Console.OpenStandardInput()));
        var replies = new BinaryWriter(new BufferedStream(Console.OpenStandardOutput(), 1 << 16));
        // The function cannot read or print into the protocol.
        Console.SetIn(TextReader.Null);
        Console.SetOut(Console.Error);
        var subject = new PctcheckSubject();
        replies.Write(Encoding.UTF8.GetBytes($"pctcheck 1 {(AsBytes ? "bytes" : "utf16")} .NET {Environment.Version}\n"));
        for (replies.Flush(); requests.ReadBytes(8) is { Length: 8 } header; replies.Flush())
        {
            var count = BitConverter.ToInt32(header, 0);
            (frame, nextHead, nextByte) = (requests.ReadBytes(4 * count + BitConverter.ToInt32(header, 4)), 0, 4 * count);
            while (nextHead < count)
            {
                var (headsBefore, dataBefore) = (Heads.Count, Data.Length);
                try
                {
                    Put(subject.Call(TakeText()), 0); // TAKE
                }
                catch (Exception error)
                {
                    Heads.RemoveRange(headsBefore, Heads.Count - headsBefore);
                    Data.SetLength(dataBefore);
                    var text = $"{error.GetType().Name}: {error.Message}";
                    PutBytes('e', Encoding.UTF8.GetBytes(text[..Math.Min(300, text.Length)]));
                }
            }
            replies.Write(Heads.Count);
            replies.Write((int)Data.Length);
            replies.Write(MemoryMarshal.AsBytes(CollectionsMarshal.AsSpan(Heads)));
            replies.Write(Data.GetBuffer(), 0, (int)Data.Length);
            Heads.Clear();
            Data.SetLength(0);
        }
    }
}
