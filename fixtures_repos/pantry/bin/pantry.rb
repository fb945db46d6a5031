Dir[File.join(__dir__, "../lib/pantry/*.rb")].each { |file| require File.expand_path(file) }

recipe = Pantry::Recipe.new(Pantry::RecipeLoader.new.load("200 ml milk\n2 tbsp oil"), serves: 2)
stock = Pantry::Stock.new
stock.add(:milk, 500)

case ARGV.first
when "scale" then p recipe.per_person
when "shop" then p Pantry::ShoppingList.new(stock).needs?(:milk, 200)
when "menu" then puts Pantry::Menu.new(%w[soup pie]).to_s
when "convert" then p recipe.millilitres
when "oven" then p Pantry::Oven.new.can_reach?(180)
end
