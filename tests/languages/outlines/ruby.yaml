members:
  source: |
    require "json"
    require_relative "store"
    module Shop
      # Holds items.
      class Cart < Db::Record
        include Comparable
        LIMIT = 3
        attr_reader :items, :owner
        def initialize(a, b = 1, *c, d:, **e, &f); end
        def self.empty; end
        private
        def valid?; end
      end
    end
  imports: [json, ./store]
  definitions:
    [module Shop, class Shop.Cart, field Shop.Cart.LIMIT, field Shop.Cart.items, field Shop.Cart.owner,
     method Shop.Cart.initialize, method Shop.Cart.empty, "method Shop.Cart.valid?"]
  parameters: {Shop.Cart.initialize: "a, b=1, *c, :d, **e"}
  modifiers: {Shop.Cart.initialize: constructor, Shop.Cart.empty: static, "Shop.Cart.valid?": private}
  bases: {Shop.Cart: Db.Record Comparable}
  docs: {Shop.Cart: [4, 4]}
a bare word is a call unless it is a variable:
  source: |
    def run(id)
      @cart = Shop::Cart.new(id)
      count = total
      count.times { |n| n }
      raise Missing, "x"
    end
  calls: [Shop.Cart.new in run, total in run, count.times in run, raise in run]
  assignments: ["@cart = Shop.Cart.new()", count = total]
  raises: [Missing]
