using Rentals.Bookings;
using Rentals.Fleet;
using Rentals.Pricing;

var booking = new Booking { Start = new DateTime(2025, 1, 1), End = new DateTime(2025, 1, 4) };
var journal = new Journal();
journal.Open(new MemoryStream());

switch (args[0])
{
    case "price": Console.WriteLine(Tariffs.Daily(Size.Van)); break;
    case "find": Console.WriteLine(new Garage().Describe("AB12")); break;
    case "daily": Console.WriteLine(booking.PerDay(90m)); break;
    case "log": journal.Record("returned"); break;
    case "extras": booking.AddExtra("child seat"); break;
    case "miles": Console.WriteLine(Odometer.Miles("miles: 1200")); break;
}
