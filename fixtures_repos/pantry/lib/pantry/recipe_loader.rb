module Pantry
  Ingredient = Struct.new(:name, :amount, :unit)

  class RecipeLoader
    def load(text)
      text.lines.map { |line| ingredient(line) }
    end

    private

    def ingredient(line)
      amount, unit, name = line.split
      Ingredient.new(name, amount, unit)
    end
  end
end
