// Finds a path on the demo map, with a road and without, through P/Invoke: Referee.exe demo.json
using System;
using System.Runtime.InteropServices;
using System.Text;

static class Referee
{
    const string Json = "libhexmap-json.so.1", Core = "libhexmap.so.1";
    [DllImport(Json)] static extern IntPtr hexmap_json_load_file(byte[] path, out IntPtr problem);
    [DllImport(Json)] static extern IntPtr hexmap_json_patch(IntPtr map, byte[] patch, out IntPtr problem);
    [DllImport(Json)] static extern IntPtr hexmap_json_ask(IntPtr map, byte[] query, byte[] parameters, IntPtr scratch, out int status);
    [DllImport(Json)] static extern void hexmap_json_free(IntPtr text);
    [DllImport(Core)] static extern void hexmap_map_release(IntPtr map);

    static byte[] Utf8(string text) => Encoding.UTF8.GetBytes(text + "\0");

    // Reads a text that the library gave, and frees it. The marshaller must not free it itself.
    static string Take(IntPtr text)
    {
        try { return Marshal.PtrToStringUTF8(text); }
        finally { hexmap_json_free(text); }
    }

    static IntPtr Checked(IntPtr map, IntPtr problem) =>
        map != IntPtr.Zero ? map : throw new ArgumentException(Take(problem));

    static string Ask(IntPtr map, string query, string parameters)
    {
        string reply = Take(hexmap_json_ask(map, Utf8(query), Utf8(parameters), IntPtr.Zero, out int status));
        return status == 200 ? reply : throw new ArgumentException(reply);
    }

    static void Main(string[] arguments)
    {
        const string closure = "{\"roads\": {\"Harbour Road\": null}}";
        IntPtr before = Checked(hexmap_json_load_file(Utf8(arguments[0]), out IntPtr problem), problem);
        IntPtr after = Checked(hexmap_json_patch(before, Utf8(closure), out problem), problem);
        foreach (IntPtr map in new[] { before, after })
        {
            Console.Write(Ask(map, "path", "{\"from\": [23, 17], \"to\": [26, 17]}"));
            hexmap_map_release(map);
        }
    }
}
