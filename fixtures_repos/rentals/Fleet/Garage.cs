namespace Rentals.Fleet;

public record Car(string Plate, string Model);

public class Garage
{
    private readonly List<Car> _cars = new() { new Car("AB12", "Hatch") };

    public Car Find(string plate) => _cars.FirstOrDefault(c => c.Model == plate);

    public string Describe(string plate)
    {
        var car = Find(plate);
        return car.Model.ToUpper();
    }
}
