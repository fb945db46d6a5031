namespace Rentals.Fleet;

public static class Odometer
{
    private static string Reading(string line)
    {
        return line.Split(':')[0].Trim();
    }

    public static int Miles(string line)
    {
        return int.Parse(Reading(line));
    }
}
