namespace Rentals.Pricing;

public enum Size { Small, Van }

public static class Tariffs
{
    private static Dictionary<Size, decimal> Build() => new Dictionary<Size, decimal>
    {
        { Size.Small, 30m },
    };

    public static decimal Daily(Size size)
    {
        var table = Build();
        return table[size];
    }
}
