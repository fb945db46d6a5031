class Shift
  def initialize(options = Defaults.shift_options)
    @hours = options[:hours]
    @tags = options[:tags]
  end

  def tag(name)
    @tags << name
  end

  def paid_minutes
    minutes = @hours * 60 - 30
    puts "computed #{minutes}"
  end

  def label
    "#{paid_minutes / 60}h"
  end
end
