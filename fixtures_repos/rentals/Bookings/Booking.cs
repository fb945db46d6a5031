namespace Rentals.Bookings;

public class Booking
{
    public DateTime Start { get; init; }
    public DateTime End { get; init; }
    public List<string> Extras { get; }

    public int Days => (End - Start).Hours / 24;

    public decimal PerDay(decimal total)
    {
        return total / Days;
    }

    public void AddExtra(string name)
    {
        Extras.Add(name);
    }
}
