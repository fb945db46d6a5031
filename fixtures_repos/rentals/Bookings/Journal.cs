namespace Rentals.Bookings;

public class Journal
{
    private TextWriter _writer;

    public void Open(Stream stream)
    {
        using var writer = new StreamWriter(stream);
        _writer = writer;
    }

    public void Record(string line)
    {
        _writer.WriteLine(line);
    }
}
