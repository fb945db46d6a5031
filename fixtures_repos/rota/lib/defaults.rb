module Defaults
  def self.shift_options
    { hours: 8, tags: [].freeze }
  end
end
