%w[scale response messages questions].each { |name| require_relative "../lib/surveys/#{name}" }

case ARGV[0]
when "score" then p Surveys::Scale.total(%w[agree neutral])
when "export" then p Surveys::Exporter.new.csv(Surveys::Response.new(%w[yes]))
when "title" then puts Surveys::Messages.thanks("Lunch")
when "kind" then p Surveys::Questions.build("text")
end
